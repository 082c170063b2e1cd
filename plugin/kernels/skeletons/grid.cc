/* Sharing out a band's iterations among work-items.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/grid.h"

#include "kernels/exposure.h"
#include "kernels/work.h"

#include "kernels/plan.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* Enough for cores to even out a triangular nest.  */
constexpr int64_t chunks_per_core = 16;
/* A shorter run of an inner loop is not worth a work-item.  */
constexpr int64_t shortest_inner_chunk = 256;
constexpr int64_t shortest_column_chunk = 4096;
/* The host's cores take chunks in runs, so more of them cost little.  */
constexpr int64_t most_host_chunks = 1024;
constexpr int64_t assumed_cores = 8;
/* So many work-items read 64 bytes of floats, which is what a GPU's memory
   gives at once.  */
constexpr int64_t fewest_busy_items = 16;

expr
builtin (const char *name, int axis)
{
  return call (int64 (), name, { constant (int32 (), axis) });
}

/* VALUE in 32 bits, the width of a GPU's registers.  The number of a work-item
   always fits, as an axis has at most 2^30 of them.  */
expr
in_32_bits (expr value)
{
  return convert (integer_of (4, false), value);
}

/* How much it helps that neighbouring work-items differ in COUNTER.  */
int
coalescing_score (const statement &loop, expr counter)
{
  int score = 0;
  for (const access &each : find_handle_accesses (loop))
    if (is_in_buffer (each.place))
      {
        std::optional<int64_t> stride = stride_of (each.place, counter);
        int weight = (each.writes ? 3 : 2)
                     << std::min<size_t> (2 * loops_in (each.path).size (), 16);
        if (stride && std::abs (*stride) <= 4)
          score += *stride == 0 ? weight / 2 : weight;
      }
  return score;
}

/* Which iterations of a loop a work-item takes.  */
struct turns
{
  expr first;
  expr step;
};

/* Each iteration of the one loop of NEST is long, so all multiprocessors should
   get some, even if that leaves most of each group idle.  */
grid
spread_thinly (statement &nest, expr units, statements &host)
{
  const dimension &only = nest.nest->band[0];
  const std::string &name = only.counter->name;
  expr trips = on_host (name + "_trips", only.most_trips, host);
  expr fewest = number (fewest_busy_items);
  expr busy = on_host (
      name + "_items",
      smaller (larger (divide_up (trips, units * fewest), number (1)) * fewest,
               number (gpu_group_size)),
      host);
  expr groups = on_host (
      name + "_groups",
      smaller (divide_up (trips, busy), number (most_groups_on_first_axis)),
      host);
  statement &loop = nest.body[0];
  interleave (loop,
              wide (in_32_bits (group_id (0)) * in_32_bits (busy)
                    + in_32_bits (local_id (0))),
              wide (in_32_bits (groups * busy)));
  loop = branch (less (local_id (0), busy), { loop });
  return { { groups }, { number (gpu_group_size) } };
}

/* A group is always one row of work-items, so that kernels can declare its
   shape.  Where the band has several loops, the low bits of a work-item's
   number count along the fastest, and the others along the next.  A band with
   more loops than a grid has axes shares the slowest axis among the rest.  */
grid
share_out_on_gpu (statement &nest, expr most_groups, int64_t width,
                  statements &host)
{
  constexpr size_t slowest = 2;
  std::map<expr, turns> shares;
  std::vector<dimension> axes = by_coalescing (nest);
  grid shape;
  expr low_bits;
  for (size_t axis = 0; axis < axes.size (); axis++)
    {
      const std::string &name = axes[axis].counter->name;
      expr trips = on_host (
          name + "_trips",
          divide_up (axes[axis].most_trips, number (axis ? 1 : width)), host);
      /* How many work-items of a group differ in this loop, and which this one
         is.  */
      expr one = in_32_bits (number (1));
      expr all = in_32_bits (number (gpu_group_size));
      expr items = axis == 0 ? all : one;
      expr item = in_32_bits (axis < slowest ? local_id (0) : number (0));
      if (axis == 0 && axes.size () > 1)
        {
          low_bits = on_host (
              name + "_bits",
              in_32_bits (choose (
                  less (trips, number (24)), number (4),
                  choose (less (trips, number (128)), number (5), number (7)))),
              host);
          items = binary (op::shift_left, one, low_bits);
          item = binary (op::bit_and, item, items - one);
        }
      else if (axis == 1)
        {
          items = binary (op::shift_right, all, low_bits);
          item = binary (op::shift_right, item, low_bits);
        }

      expr groups = smaller (divide_up (trips, wide (items)),
                             number (axis == 0 ? most_groups_on_first_axis
                                               : most_groups_on_other_axes));
      if (most_groups)
        groups = smaller (
            groups,
            larger (most_groups / larger (shape.group_count (), number (1)),
                    number (1)));
      if (axis > slowest)
        groups = smaller (groups,
                          number (most_groups_on_other_axes)
                              / larger (shape.groups[slowest], number (1)));
      groups = on_host (name + "_groups", groups, host);

      expr group
          = in_32_bits (group_id (static_cast<int> (std::min (axis, slowest))));
      if (axis > slowest)
        group = group / in_32_bits (shape.groups[slowest]);
      if (axis >= slowest && axes.size () > slowest + 1)
        group = group % in_32_bits (groups);
      shares[axes[axis].counter] = {
        wide (group * items + item),
        wide (on_host (name + "_step", in_32_bits (groups) * items, host))
      };
      if (axis > slowest)
        shape.groups[slowest] = shape.groups[slowest] * groups;
      else
        {
          shape.groups.push_back (groups);
          shape.items.push_back (number (axis == 0 ? gpu_group_size : 1));
        }
    }

  /* Change inner loops first, because `band_loop' finds them by way of the
     outer ones.  */
  for (auto each = nest.nest->band.rbegin (); each != nest.nest->band.rend ();
       ++each)
    interleave (band_loop (nest, each->counter), shares[each->counter].first,
                shares[each->counter].step);
  return shape;
}

/* Each work-item takes a run of SIZE iterations of LOOP, on AXIS.  */
void
take_chunk (statement &loop, int axis, expr size)
{
  expr end = counter_after (loop, (global_id (axis) + number (1)) * size);
  loop.value = counter_after (loop, global_id (axis) * size);
  loop.limit = loop.down ? larger (loop.limit, end) : smaller (loop.limit, end);
}

/* A walk down columns should take a good part of each row, while every one of
   UNITS cores has work.  */
expr
shortest_chunk (const statement &nest, const statement &loop, expr trips,
                expr units)
{
  if (nest.nest->band.size () > 1 || !contains_loop (loop.body))
    return number (1);
  bool walks_columns = false;
  for (const access &each : find_handle_accesses (loop))
    walks_columns
        |= stride_of (each.place, loop.target) == 1
           && !stride_of (each.place, loops_in (each.path).back ()->target);
  return walks_columns ? larger (
             smaller (divide_up (trips, units), number (shortest_column_chunk)),
             number (1))
                       : number (1);
}

/* At least SIZE iterations of LOOP, which has TRIPS: enough to pay for their
   chunk, and to fill its vectors or its jammed rows.  */
expr
worthwhile_chunk (expr size, const statement &loop, expr trips,
                  const machine &device, const effects &varying)
{
  if (is_steady (loop.body))
    size = larger (size, device.small_nest
                             / larger (work_of (loop.body, { &loop }, varying),
                                       number (1)));
  if (has_tiles (loop.body))
    return size;
  bool goes_across = false;
  for (const access &each : find_handle_accesses (loop))
    goes_across
        |= each.path.size () > 1 && stride_of (each.place, loop.target) == 1;
  int64_t multiple = !contains_loop (loop.body) ? 64 : goes_across ? 32 : 4;
  return choose (less (trips, number (8 * multiple)), size,
                 divide_up (size, number (multiple)) * number (multiple));
}

grid
share_out_on_cpu (statement &nest, expr most_groups, const machine &device,
                  statements &host)
{
  /* How a reduction is grouped must not depend on the number of the host's
     cores.  */
  expr units
      = device.kind == device_kind::host && !nest.nest->reductions.empty ()
            ? number (assumed_cores)
            : device.units;
  const std::vector<dimension> &band = nest.nest->band;
  effects varying (nest);
  grid shape;
  for (size_t axis = 0; axis < std::min<size_t> (band.size (), 2); axis++)
    {
      statement &loop = band_loop (nest, band[axis].counter);
      if (axis > 0
          && (varying.changes (loop.value) || varying.changes (loop.limit)))
        break;
      const std::string &name = loop.target->name;
      expr trips = on_host (name + "_trips", band[axis].most_trips, host);
      expr wanted = larger (
          most_groups / larger (shape.group_count (), number (1)), number (1));
      expr size = larger (divide_up (trips, wanted),
                          axis ? number (shortest_inner_chunk)
                               : shortest_chunk (nest, loop, trips, units));
      if (device.kind == device_kind::host)
        size = worthwhile_chunk (size, loop, trips, device, varying);
      size = on_host (name + "_chunk", size, host);
      shape.groups.push_back (
          on_host (name + "_chunks", divide_up (trips, size), host));
      shape.items.push_back (number (1));
      take_chunk (loop, static_cast<int> (axis), size);
    }
  return shape;
}

}

void
interleave (statement &loop, expr first, expr stride)
{
  /* Such a loop has 2^31 iterations at most, so a turn and a stride together
     fit in 32 bits.  */
  bool is_small = loop.target->type == int32 () && loop.target->non_negative;
  expr turn = counter (loop.target->name + "_turn",
                       is_small ? integer_of (4, false) : int64 (), true);
  expr trips = trip_count (loop);
  expr value = counter_after (loop, wide (turn));
  if (is_small)
    trips = wide (in_32_bits (trips));
  /* A compiler that knows that this does not overflow can share addresses.  */
  if (is_small && !loop.down && is_constant (loop.step, 1))
    value = convert (int32 (), loop.value) + convert (int32 (), turn);
  statements body = loop.body;
  body.insert (body.begin (), assign (loop.target, value));
  position where = loop.where;
  loop = count_up (turn, first, trips, body, stride);
  loop.where = where;
}

std::vector<dimension>
by_coalescing (const statement &nest)
{
  std::vector<dimension> axes (nest.nest->band.rbegin (),
                               nest.nest->band.rend ());
  auto score = [&] (const dimension &each) {
    return each.is_slowest ? -1 : coalescing_score (nest.body[0], each.counter);
  };
  std::stable_sort (axes.begin (), axes.end (),
                    [&] (auto &a, auto &b) { return score (a) > score (b); });
  return axes;
}

size_t
shared_bytes (const statements &body)
{
  effects all (body);
  all.used.merge (all.assigned);
  size_t bytes = 0;
  for (expr each : all.used)
    if (each->where == storage::shared)
      bytes += (each->type->size + widest_access - 1) / widest_access
               * widest_access;
  return bytes;
}

bool
has_long_loop (const statements &list)
{
  return contains_statement (list, [] (const statement &each) {
    return each.is (action::repeat)
           || (each.is (action::count) && !is_short (each));
  });
}

expr
global_id (int axis)
{
  return builtin ("get_global_id", axis);
}

expr
local_id (int axis)
{
  return builtin ("get_local_id", axis);
}

expr
group_id (int axis)
{
  return builtin ("get_group_id", axis);
}

expr
grid::group_count () const
{
  expr count = number (1);
  for (expr each : groups)
    count = count * each;
  return count;
}

expr
grid::group_number () const
{
  expr result = number (0);
  for (int axis = static_cast<int> (groups.size ()); axis-- > 0;)
    result = result * groups[axis] + group_id (axis);
  return result;
}

expr
grid::number_in_group () const
{
  expr result = number (0);
  for (int axis = static_cast<int> (items.size ()); axis-- > 0;)
    if (!is_constant (items[axis], 1))
      result = result * items[axis] + local_id (axis);
  return result;
}

expr
on_host (const std::string &name, expr value, statements &host)
{
  if (value.is (op::constant))
    return value;
  expr result = variable (name, value->type);
  host.push_back (assign (result, value));
  host.back ().pinned_to_host = true;
  return result;
}

grid
share_out (statement &nest, const machine &device, expr most_groups,
           int64_t width, statements &host)
{
  if (device.kind == device_kind::gpu)
    return nest.nest->band.size () == 1 && !most_groups
                   && has_long_loop (nest.body[0].body)
               ? spread_thinly (nest, device.units, host)
               : share_out_on_gpu (nest, most_groups, width, host);
  return share_out_on_cpu (nest,
                           most_groups ? most_groups
                           : device.kind == device_kind::host
                               ? number (most_host_chunks)
                               : device.units * number (chunks_per_core),
                           device, host);
}

statement
launch (const grid &shape, statements body, position where,
        const std::string &summary)
{
  return launch (shape, std::move (body), where, kernel{ summary });
}

statement
launch (const grid &shape, statements body, position where,
        const kernel &described)
{
  std::vector<expr> sizes;
  for (size_t axis = 0; axis < shape.groups.size (); axis++)
    sizes.insert (sizes.end (), { shape.groups[axis], shape.items[axis] });
  statement result{ action::launch,
                    where,
                    {},
                    initializer (array_of (int64 (), sizes.size ()), sizes),
                    std::move (body) };
  result.launched = std::make_shared<kernel> (described);
  return result;
}

statement
barrier ()
{
  return { action::barrier };
}

std::optional<int64_t>
stride_of (expr place, expr counter)
{
  std::vector<range_condition> ignored;
  std::optional<int64_t> stride = 0;
  auto scale = static_cast<int64_t> (place->type->size);
  for (expr part = place; stride && !part->operands.empty (); part = part[0])
    if (part.is (op::element))
      {
        polynomial index = exactly (part[1], &ignored);
        std::optional<int64_t> step
            = index.divide (polynomial (1, { counter })).as_constant ();
        if (!step || index.any_atom ([=] (expr atom) {
              return mentions (atom, counter);
            }))
          return {};
        *stride += *step * static_cast<int64_t> (part->type->size) / scale;
      }
  return stride;
}

expr
is_contiguous (expr place, const statement &loop)
{
  if (stride_of (place, loop.target) != 1)
    return {};
  std::vector<range_condition> conditions;
  exactly (place[1], &conditions);
  effects varying (loop);
  expr holds = truth_value (true);
  for (const range_condition &each : conditions)
    {
      polynomial rest = each.value;
      polynomial slope = rest.divide (polynomial (1, { loop.target }));
      if (varying.changes (rest.value ()) || varying.changes (slope.value ()))
        return {};
      if (slope.terms ().empty ())
        continue;
      /* The subscript is linear, so it is enough to check for wrapping at the
         two ends of the loop.  */
      for (expr end : { loop.value, loop.limit - number (1) })
        {
          expr value = simplified (slope.value () * end + rest.value ());
          holds
              = both (holds, equal (wide (convert (each.type, value)), value));
        }
    }
  return holds;
}

}
