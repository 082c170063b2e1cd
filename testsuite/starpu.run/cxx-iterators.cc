/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Iterators and orderings in offloaded tasks, with the library's assertions.  */
/* { dg-once } */
/* { dg-options "-std=c++20 -D_GLIBCXX_ASSERTIONS" } */
/* { dg-targets opencl } */

#include "aux/iterators.h"
