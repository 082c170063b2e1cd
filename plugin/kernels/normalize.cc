/* Bringing a task's body into the form that analysis reads.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/normalize.h"

#include "kernels/liveness.h"

namespace starpu_gcc::ir
{

namespace
{

void
clean (statements &body, const pass_observer &passed)
{
  /* Each round leaves the next one branches that have become selections, and
     temporaries that have lost uses.  */
  for (int round = 0; round < 3; round++)
    {
      simplify_exits (body);
      passed ("exits", stage::loops, body);
      propagate (body);
      passed ("propagation", stage::loops, body);
      remove_dead_code (body);
      passed ("dead code", stage::loops, body);
    }
}

}

void
resolve_handles (statements &body)
{
  std::map<expr, expr_set> sources;
  for_each_statement (body, [&] (const statement &each) {
    if (each.is (action::assign) && each.target.is (op::variable)
        && (each.target->type->is_handle ()
            || (each.target->type == int64 ()
                && each.target->where == storage::temporary)))
      sources[each.target].insert (each.value);
  });

  std::map<expr, expr_set> buffers;
  for (bool changed = true; changed;)
    {
      changed = false;
      for (const auto &[handle, assigned] : sources)
        for (expr source : assigned)
          for (expr buffer :
               sources.count (source) ? buffers[source] : expr_set{ source })
            changed |= buffers[handle].insert (buffer).second;
    }

  expr_map resolved;
  for (const auto &[handle, named] : buffers)
    if (named.size () == 1
        && (handle->type->is_handle () || named.begin ()->is (op::constant)))
      resolved[handle] = *named.begin ();
    else if (handle->type->is_handle ())
      resolved[handle] = handle_among (handle, named);
  /* This turns assignments into those of a value to itself.  */
  substitute (body, resolved);
  remove_dead_code (body);
}

void
normalize (statements &body, assumptions &assumed, const pass_observer &passed)
{
  resolve_handles (body);
  passed ("handles", stage::loops, body);
  for (bool changed = true; changed;)
    {
      clean (body, passed);
      changed = find_counted_loops (body, assumed);
      passed ("counting", stage::loops, body);
      if (changed)
        continue;
      changed = replace_inductions (body);
      passed ("inductions", stage::loops, body);
    }

  for_each_statement (body, [] (const statement &each) {
    if (each.is (action::same_buffer))
      throw refusal{ each.where,
                     "it compares or subtracts pointers that may be into "
                     "different buffers; use subscripts" };
  });
}

}
