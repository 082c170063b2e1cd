/* Questions about the values of a run that watches a reduction's buffer.
   SPDX-License-Identifier: GPL-3.0-or-later

   A value is "derived" if it depends on what the watched buffer holds.  The
   interpreter does not simplify arithmetic on derived values or on reals.  Each
   such operation is an `op::exact' atom, which keeps its operator and its type,
   so that a check can see how the value was computed.  */

#ifndef STARPU_GCC_PLUGIN_FOOTPRINTS_DERIVED_H
#define STARPU_GCC_PLUGIN_FOOTPRINTS_DERIVED_H

#include "footprints/accesses.h"

namespace starpu_gcc::footprints
{

/* Whether each value of the arithmetic type FROM is also a value of TO.  */
bool holds_all_of (tree to, tree from);

/* Whether VALUE is known to be a value of TYPE.  Both are integers, or both are
   reals.  */
bool fits (atom_table &atoms, const formula &value, tree type);

/* Whether VALUE is a truth value's atom, or the negation of one.  */
bool is_truth (atom_table &atoms, const formula &value);

/* Whether some part of the condition TRUTH asks if a number is a NaN.  */
bool tests_for_nan (atom_table &atoms, const formula &truth);

bool any_derived (const atom_table &atoms, const std::vector<formula> &values);

/* The bases that POINTER may have, and those that the pointers in private
   objects lead to from there.  */
std::set<symbol> reachable_bases (findings &found, const formula &pointer);

}

#endif
