/* Passing a call's exception on before its parent needs what it would have
   written.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_JOINS_H
#define STARPU_GCC_PLUGIN_LOWERING_JOINS_H

#include "guards/middle-end.h"

namespace starpu_gcc
{

/* A guard cannot throw.  So where BODY has made its last call of a task that
   may throw, and has more to do, have it wait for those calls and rethrow.  */
void join_throwers (gimple_seq *body);

}

#endif
