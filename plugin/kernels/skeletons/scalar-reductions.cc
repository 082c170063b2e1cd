/* The skeleton for reductions into scalars.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/skeletons.h"

#include "kernels/plan.h"
#include "kernels/skeletons/totals.h"

namespace starpu_gcc::ir
{

namespace
{

/* A reduction, and one work-item's share of it.  */
struct partial
{
  accumulation kind;
  expr place;
  expr own;
  /* The array that holds each group's share.  */
  expr of_groups;

  statement
  add (expr part) const
  {
    return assign (own, accumulate (kind, own, part));
  }
};

/* Give each work-item the total of its group's PARTS.  */
void
combine_in_group (const std::vector<partial> &parts, statements &code)
{
  for (const partial &each : parts)
    code.push_back (total_in_team (each.kind, each.own, {}));
}

void
start (const std::vector<partial> &parts, statements &code)
{
  for (const partial &each : parts)
    code.push_back (assign (each.own, identity (each.kind, each.own->type)));
}

/* The kernel that combines the shares of COUNT groups into their places.  */
statement
combine_groups (std::vector<partial> parts, expr count, const expansion &code)
{
  bool is_gpu = code.device.kind == device_kind::gpu;
  grid shape{ { number (1) }, { number (is_gpu ? gpu_group_size : 1) } };
  expr item = shape.number_in_group ();
  expr group = counter ("group", int64 (), true);
  statements each_group;
  statements merge;
  for (partial &each : parts)
    {
      each.own = twin (each.own);
      each_group.push_back (each.add (element (each.of_groups, group)));
      merge.push_back (merge_part (each.kind, each.place, each.own));
    }

  statements body;
  start (parts, body);
  body.push_back (count_up (group, item, count, each_group, shape.items[0]));
  if (is_gpu)
    combine_in_group (parts, body);
  body.push_back (branch (equal (item, number (0)), merge));
  if (code.device.kind == device_kind::host)
    return block (new_label (), body);
  kernel described{ "The groups' totals, in order" };
  described.ends_alone = is_gpu;
  return launch (shape, body, code.nest.where, described);
}

}

statement
merge_part (accumulation kind, expr place, expr part)
{
  /* A place that was never updated may not be there.  */
  return branch (negation (is_identity (kind, part)),
                 { assign (place, accumulate (kind, place, part)) });
}

void
reduce_scalars (expansion &code, const std::vector<reduction> &reductions)
{
  expr count = on_host ("groups", code.shape.group_count (), code.before);
  std::vector<partial> parts;
  statements publish;
  for (const reduction &each : reductions)
    {
      expr place = *each.places.begin ();
      const std::string &name = root_of (place)->name;
      partial added{ each.kind, place, variable (name + "_part", place->type),
                     variable (name + "_parts", handle_to (place->type),
                               storage::scratch) };
      code.before.push_back (
          { action::allocate, code.nest.where, added.of_groups, count });
      substitute (code.nest.body, { { place, added.own } });
      publish.push_back (assign (
          element (added.of_groups, code.shape.group_number ()), added.own));
      parts.push_back (added);
      code.accumulators[added.own] = each.kind;
    }

  start (parts, code.prologue);
  expr item = code.shape.number_in_group ();
  if (code.device.kind == device_kind::gpu)
    combine_in_group (parts, code.epilogue);
  code.epilogue.push_back (branch (equal (item, number (0)), publish));
  code.after.push_back (combine_groups (parts, count, code));
}

}
