/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Our warnings obey -Werror like any other.  */
/* { dg-do compile } */
/* { dg-options "-Werror" } */

#pragma starpu hello /* { dg-error "hello.*\\\[starpu: ignored-pragma\\\]" } */
