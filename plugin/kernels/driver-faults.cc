/* Correct code that some device's compiler gets wrong.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/driver-faults.h"

#include "kernels/polynomial.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* Whether E has COUNTER other than as a term of a subscript.  */
bool
computes_with (expr e, expr counter)
{
  if (e.is (op::element))
    return computes_with (e[0], counter)
           || exactly (e[1]).any_atom ([=] (expr atom) {
                return atom != counter && computes_with (atom, counter);
              });
  return e == counter
         || std::any_of (
             e->operands.begin (), e->operands.end (),
             [=] (expr each) { return computes_with (each, counter); });
}

}

bool
trips_epilogue_fault (const statement &loop)
{
  bool has_narrow_data = false;
  bool needs_counter = false;
  for_each_statement (loop.body, [&] (const statement &each) {
    for_each_operand (each, [&] (expr e) {
      needs_counter |= computes_with (e, loop.target);
      has_narrow_data |= contains (e, [] (expr part) {
        return is_place (part) && part->type->size < 4;
      });
    });
  });
  /* A loop with others inside counts too, as those may be unrolled.  */
  return has_narrow_data && needs_counter;
}

bool
trips_barrier_fault (const statements &body)
{
  return has_barrier (body);
}

bool
trips_jump_fault (const statements &list)
{
  return contains_statement (list, [] (const statement &each) {
    return each.is_loop () && find_escape (each.body);
  });
}

}
