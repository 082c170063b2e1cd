/* Emitting an implementation that was generated from a task's body.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOWERING_GENERATED_H
#define STARPU_GCC_LOWERING_GENERATED_H

#include "lowering/packing.h"

namespace starpu_gcc
{

/* Define the starpu_gcc_generated for EMITTED, an implementation of OWNER.  The
   names of its symbols start with SYMBOL.  */
tree define_generated (const std::string &symbol, const task &owner,
                       const packed_arguments &packed,
                       const implementation &emitted);

}

#endif
