/* Restating an extent's arithmetic in 64 signed bits.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_WIDENING_H
#define STARPU_GCC_PLUGIN_FRONTEND_WIDENING_H

#include "gcc.h"

namespace starpu_gcc
{

/* The integer T with its arithmetic done in 64 signed bits.  Its other parts
   are leaves, converted from their own types.  Sums and products that differ
   only in their order or in their constants' places give equal trees.  */
tree widen (tree t);

}

#endif
