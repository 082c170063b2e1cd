/* What a value that is chosen by comparisons comes to, case by case.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_SELECTION_H
#define STARPU_GCC_PLUGIN_CHECKS_SELECTION_H

#include "footprints/derived.h"

namespace starpu_gcc::footprints
{

/* How a new number stands to the derived one that it is compared with.  Sets of
   these are masks.  */
enum relation
{
  new_is_less = 1,
  new_is_equal = 2,
  new_is_greater = 4,
  old_is_nan = 8,
  new_is_nan = 16,
  both_are_nan = 32
};

constexpr int ordered_relations = new_is_less | new_is_equal | new_is_greater;
constexpr int new_number_relations = ordered_relations | old_is_nan;
constexpr int new_nan_relations = new_is_nan | both_are_nan;

/* One outcome of a choice.  Its value is `offered' when the two numbers are in
   one of the relations in the mask `taken', and `kept' otherwise.  */
struct selection
{
  std::optional<formula> kept;
  formula offered;
  int taken;
};

/* All the ways for the derived CHOICE to turn out where CONTEXT holds, or
   nothing if one of them is no such selection.  Numbers can only be in the
   POSSIBLE relations.  */
std::optional<std::vector<selection>> find_selections (atom_table &atoms,
                                                       const formula &choice,
                                                       const formula &context,
                                                       int possible);

}

#endif
