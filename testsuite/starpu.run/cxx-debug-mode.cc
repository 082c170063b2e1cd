/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Under _GLIBCXX_DEBUG a vector has a list of its iterators.  */
/* { dg-once } */
/* { dg-options "-std=c++20 -D_GLIBCXX_DEBUG" } */
/* { dg-targets cpu opencl } */

#include "aux/iterators.h"
