/* What counts as accumulating into a reduction's buffer.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_REDUCTIONS_H
#define STARPU_GCC_PLUGIN_CHECKS_REDUCTIONS_H

#include "frontend/model.h"

namespace starpu_gcc
{

/* Whether OPERATIONS, applied to an element of BUFFER, may all be part of
   accumulating.  NEGATE_EXPR stands for taking it from, or dividing it into,
   something else.  */
bool only_accumulate (const parameter &buffer,
                      const std::set<tree_code> &operations);

/* Whether accumulating into BUFFER may involve testing its value.  */
bool may_be_tested (const parameter &buffer);

/* Whether storing a constant in BUFFER may be the same as accumulating it, as
   storing 1 is for `|'.  It IS_ZERO or not, and IS_CONDITIONAL or not.  */
bool may_absorb (const parameter &buffer, bool is_zero, bool is_conditional);

}

#endif
