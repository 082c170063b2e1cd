/* SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef SCALE_H
#define SCALE_H

#include <stdio.h>

void scale (int count, const int *input, int *result, short factor)
    __attribute__ ((task));

/* A pragma in a header must survive precompilation.  */
static inline void
finish (int *result)
{
#pragma starpu unregister result
}

#endif
