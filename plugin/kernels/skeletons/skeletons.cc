/* Turning nests into launches.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/skeletons.h"

#include "kernels/plan.h"
#include "kernels/tiles.h"
#include "kernels/work.h"

#include "kernels/dialects.h"
#include "kernels/skeletons/accumulators.h"
#include "kernels/skeletons/lanes.h"
#include "kernels/skeletons/narrow.h"
#include "kernels/skeletons/planes.h"
#include "kernels/skeletons/products.h"
#include "kernels/skeletons/teams.h"
#include "kernels/skeletons/wide.h"

#include <algorithm>
#include <utility>

namespace starpu_gcc::ir
{

namespace
{

/* Enough groups to fill a GPU's multiprocessor.  */
constexpr int64_t groups_per_unit = 8;
/* Work-items' copies of arrays take this many bytes, or one group's do.  */
constexpr int64_t copies_limit = int64_t{ 64 } << 20;
/* The most bytes that work-items' private arrays may take, for each of a GPU's
   multiprocessors.  */
constexpr int64_t arrays_per_unit_limit = int64_t{ 2 } << 20;
/* On the host, these do not depend on the number of cores, so that rounding
   does not.  */
constexpr int64_t most_partial_sums = 256;
constexpr int64_t most_real_copies = 32;
/* On the host, this many launches that stay on their own core cost as much as
   one that is shared among cores.  */
constexpr int64_t own_launches_per_shared = 16;

std::string
summary_of (const parallel_nest &nest)
{
  std::string text = "Over ";
  for (const dimension &each : nest.band)
    text += (&each == &nest.band[0] ? "" : ", ")
            + legal_name (each.counter->name);
  return text + (nest.reductions.empty () ? "" : ", with reductions");
}

/* For the loops in BODY, which one of a GPU's work-items runs.  */
void
tune_sequential_loops (statements &body)
{
  keep_accumulators_in_variables (body);
  /* A few work-items keep the memory busy only with several loads each.  */
  for_each_statement (body, [] (statement &each) {
    if (each.is (action::count) && !each.unrolling && each.body.size () == 1
        && each.body[0].is (action::assign)
        && !trip_count (each).is (op::constant))
      each.unrolling = 8;
  });
}

/* Make the innermost loop of NEST's band the one that a CPU's vectors want.  */
void
order_for_cpu (statement &nest)
{
  parallel_nest shape = *nest.nest;
  statement &outer = nest.body[0];
  if (shape.band.size () != 2 || by_coalescing (nest)[0].counter != outer.target
      || outer.body.size () != 1 || contains_loop (outer.body[0].body))
    return;
  statement inner = outer.body[0];
  effects varying (outer);
  if (!inner.is (action::count) || varying.changes (inner.value)
      || varying.changes (inner.limit))
    return;
  outer = with_body (inner, { with_body (outer, inner.body) });
  std::swap (shape.band[0], shape.band[1]);
  nest.nest = std::make_shared<parallel_nest> (shape);
}

/* The bytes of the arrays that an iteration of NEST allocates.  */
expr
allocated_bytes (const statement &nest)
{
  expr bytes = number (0);
  for_each_statement (nest.body, [&] (const statement &each) {
    if (each.is (action::allocate))
      bytes = bytes
              + each.value
                    * number (static_cast<int64_t> (
                        each.target->type->element->size));
  });
  return bytes;
}

/* Have an iteration of NEST allocate its large private variables.  */
void
allocate_large_privates (statement &nest)
{
  const expr_set &large = nest.nest->large_privates;
  if (large.empty ())
    return;
  statements &body = nest.body[0].body;
  for_each_statement (body, [&] (statement &each) {
    if (each.is (action::declare) && large.count (each.target))
      each = block (new_label (), {});
  });
  expr_map homes;
  for (expr each : large)
    {
      auto [allocation, home] = home_in_scratch (each);
      homes[each] = home;
      body.insert (body.begin (), allocation);
    }
  substitute (body, homes);

  /* A histogram's subscripts may read them.  */
  parallel_nest shape = *nest.nest;
  for (reduction &each : shape.reductions)
    for (expr place : std::exchange (each.places, {}))
      each.places.insert (substitute (place, homes));
  nest.nest = std::make_shared<parallel_nest> (shape);
}

/* A kernel cannot allocate memory, so the host allocates it for all the
   kernel's work-items.  */
void
allocate_for_items (expansion &code)
{
  bool is_gpu = code.device.kind == device_kind::gpu;
  expr group_size = number (is_gpu ? gpu_group_size : 1);
  expr count = code.shape.group_count () * group_size;
  expr item = variable ("item", int64 ());
  code.prologue.push_back (assign (item, code.shape.group_number () * group_size
                                             + code.shape.number_in_group ()));
  std::map<expr, std::pair<expr, expr>> arrays;
  for_each_statement (code.nest.body, [&] (statement &each) {
    if (!each.is (action::allocate))
      return;
    arrays[each.target] = { twin (each.target), each.value };
    code.before.push_back ({ action::allocate, each.where,
                             arrays[each.target].first, count * each.value });
    each = block (new_label (), {});
  });
  std::function<expr (expr)> move = [&] (expr part) {
    if (!part.is (op::element) || !arrays.count (part[0]))
      return expr ();
    auto [all, length] = arrays[part[0]];
    expr index = rewrite (part[1], move);
    return element (all, is_gpu ? index * count + item : item * length + index);
  };
  rewrite (code.nest.body, move);
}

/* How many chunks NEST may have on the host, given that its reductions' arrays
   have BYTES; or null.  */
expr
most_chunks (const statement &nest, const machine &device, expr bytes)
{
  bool is_exact = true;
  for (const reduction &each : nest.nest->reductions)
    is_exact &= (*each.places.begin ())->type->is_integer ();
  if (!has_array_reduction (nest.nest->reductions))
    return nest.nest->reductions.empty () ? expr ()
                                          : number (most_partial_sums);

  /* Each copy should get several updates for each of its elements.  */
  expr worthwhile = smaller (work_of (nest.body, {}, effects (nest)),
                             number (copies_limit * 4))
                    / larger (bytes, number (1));
  return larger (
      smaller (is_exact ? device.units * number (2) : number (most_real_copies),
               worthwhile),
      number (1));
}

/* The host's code for NEST, with METHOD for its arrays, which have BYTES.  */
statements
expand (const statement &nest, const machine &device, array_method method,
        expr bytes)
{
  std::vector<reduction> scalars;
  std::vector<reduction> arrays;
  for (const reduction &each : nest.nest->reductions)
    (each.is_array ? arrays : scalars).push_back (each);

  bool is_gpu = device.kind == device_kind::gpu;
  expr most_groups;
  if (is_gpu && !nest.nest->reductions.empty ())
    most_groups = device.units * number (groups_per_unit);
  bool is_host = device.kind == device_kind::host;
  bool allocates = !is_host && has_allocation (nest.body);
  expr own_bytes = !arrays.empty () && method == array_method::own_copies
                       ? bytes
                       : expr ();
  if (allocates)
    own_bytes = (own_bytes ? own_bytes : number (0)) + allocated_bytes (nest);
  expr room = number (copies_limit);
  if (is_gpu && allocates)
    room = larger (room, device.units * number (arrays_per_unit_limit));
  if (is_host)
    most_groups = most_chunks (nest, device, bytes);
  else if (own_bytes)
    most_groups = smaller (is_gpu ? device.units * number (groups_per_unit)
                                  : device.units,
                           room / number (is_gpu ? gpu_group_size : 1)
                               / larger (own_bytes, number (1)));

  expansion code{ device, nest };
  statements host;
  const std::vector<dimension> &band = nest.nest->band;
  int64_t width
      = is_gpu && band.size () == 1 && !allocates ? wide_iterations (nest) : 1;
  if (is_gpu && nest.nest->reductions.empty ())
    tune_sequential_loops (band_loop (code.nest, band.back ().counter).body);
  code.shape = share_out (code.nest, device, most_groups, width, host);
  if (!scalars.empty ())
    reduce_scalars (code, scalars);
  for (const reduction &each : arrays)
    reduce_array (code, each, method);

  if (allocates)
    allocate_for_items (code);
  else if (width > 1)
    code.nest.body = widen (code.nest.body[0], nest, width);
  else if ((is_host || (device.has_lanes && arrays.empty ()))
           && !(band.size () == 2 && arrays.empty ()
                && block_transpose (code.nest.body[0])))
    use_lanes (band_loop (code.nest, band.back ().counter), code);

  statements body = code.prologue;
  append (body, code.nest.body);
  append (body, code.epilogue);
  /* The second kernel of a reduction can take no groups' totals too.  If it
     always runs, it can do its neighbours' work as well; see merging.h.  */
  bool always_finishes
      = is_gpu && !scalars.empty () && arrays.empty () && !allocates;
  statements steps;
  append (always_finishes ? host : steps, code.before);
  steps.push_back (
      launch (code.shape, body, nest.where, summary_of (*nest.nest)));
  if (is_host)
    {
      steps.back ().limit = work_of (nest.body, {}, effects (nest));
      steps.back ().launched = std::make_shared<kernel> (kernel{
          summary_of (*nest.nest), "", {}, is_steady (nest.body[0].body) });
    }
  if (!always_finishes)
    append (steps, code.after);

  expr runs = truth_value (true);
  for (expr each : code.shape.groups)
    runs = both (runs, less (number (0), each));
  host.push_back (branch (runs, steps, {}, nest.where));
  if (always_finishes)
    append (host, code.after);
  return host;
}

/* Whether every device has the shared memory for the launches in HOST.  */
bool
fits_shared_memory (const statements &host)
{
  return !contains_statement (host, [] (const statement &each) {
    return each.is (action::launch)
           && shared_bytes (each.body) > shared_bytes_limit;
  });
}

/* A group cannot run a loop whose body LIST has such a loop.  */
bool
has_loop_of_nests (const statements &list)
{
  return contains_statement (list, [] (const statement &each) {
    return each.is_loop () && has_nest (each.body);
  });
}

/* The host's code for NEST, which reduces no array.  */
statements
expand_by_pattern (statement nest, const machine &device)
{
  auto in_general
      = [&] { return expand (nest, device, array_method::own_copies, {}); };
  bool is_gpu = device.kind == device_kind::gpu;
  if (has_allocation (nest.body) || has_tiles (nest.body))
    return in_general ();
  if (nest.nest->band.size () == 2 && nest.nest->reductions.empty ()
      && device.kind != device_kind::host)
    if (std::optional<product> found = match_product (nest.body[0]))
      return { is_gpu ? expand_product_on_gpu (*found, device, in_general ())
                      : expand_product_on_cpu (*found, device, in_general ()) };
  if (!is_gpu)
    {
      order_for_cpu (nest);
      return in_general ();
    }
  if (std::optional<statement> transpose = expand_transpose (nest))
    return { *transpose };
  take_several_rows (nest);
  return nest.nest->inner_counter
             ? split_inner_loop (nest, device, in_general ())
             : expand_with_teams (nest, in_general ());
}

/* Native code for NEST, which runs as it was written if it is tiny and IN_LOOP,
   or has fewer updates than the arrays that it reduces have elements.  */
statements
expand_if_worthwhile (const statement &nest, const machine &device,
                      bool in_loop)
{
  expr least = in_loop ? device.small_nest / number (own_launches_per_shared)
                       : number (0);
  for (const reduction &each : nest.nest->reductions)
    if (each.is_array)
      least
          = least
            + array_bytes (each, device) / number (element_bytes (each))
                  * smaller (device.small_nest / number (STARPU_GCC_SMALL_NEST),
                             number (1));
  if (is_constant (least, 0) || has_tiles (nest.body))
    return expand_nest (nest, device);
  return { branch (less (work_of (nest.body, {}, effects (nest)), least),
                   duplicate (nest.body), expand_nest (nest, device),
                   nest.where) };
}

}

statements
expand_nest (statement nest, const machine &device)
{
  allocate_large_privates (nest);
  expr bytes = number (0);
  bool has_narrow = false;
  bool has_real = false;
  /* The total size of the arrays if each has only one element.  */
  int64_t smallest_bytes = 0;
  for (const reduction &each : nest.nest->reductions)
    if (each.is_array)
      {
        type_ref type = (*each.places.begin ())->type;
        bytes = bytes + array_bytes (each, device);
        has_narrow |= type->size < 4;
        has_real |= type->is_real ();
        smallest_bytes += element_bytes (each);
      }
  if (smallest_bytes == 0)
    return expand_by_pattern (nest, device);
  if (device.kind != device_kind::gpu)
    return expand (nest, device, array_method::own_copies, bytes);

  /* No device has atomic operations on bytes.  */
  if (has_narrow)
    {
      machine few_items = device;
      few_items.kind = device_kind::cpu;
      return expand (nest, few_items, array_method::own_copies, bytes);
    }
  statements if_large = expand (nest, device, array_method::atomics, bytes);
  if (smallest_bytes > group_copy_limit)
    return if_large;
  /* Atomic operations would round otherwise on each run.  */
  statements if_small;
  if (!has_real)
    if_small = expand (nest, device, array_method::group_copies, bytes);
  if (has_real || !fits_shared_memory (if_small))
    if_small = expand (nest, device, array_method::own_copies, bytes);
  return { branch (less (number (group_copy_limit), bytes), if_large, if_small,
                   nest.where) };
}

statement
simple_nest (expr counter, expr count, statements body, position where)
{
  statement result{ action::nest,
                    where,
                    {},
                    {},
                    { count_up (counter, number (0), count,
                                std::move (body)) } };
  result.nest = std::make_shared<parallel_nest> (
      parallel_nest{ { { counter, count } }, {} });
  return result;
}

void
apply_skeletons (statements &body, const machine &device, const liveness &after,
                 bool in_loop)
{
  if (!has_nest (body))
    return;
  statements result;
  std::vector<liveness> points = after.after_each (body);
  for (size_t i = 0; i < body.size (); i++)
    {
      const statement &each = body[i];
      if (each.is (action::nest))
        {
          append (result, device.kind == device_kind::host
                              ? expand_if_worthwhile (each, device, in_loop)
                              : expand_nest (each, device));
          continue;
        }
      statement expanded = each;
      liveness inside = points[i].inside (each);
      for (statements *list : { &expanded.body, &expanded.otherwise })
        apply_skeletons (*list, device, inside, in_loop || each.is_loop ());
      if (each.is_loop () && has_nest (each.body)
          && device.kind != device_kind::host
          && (!has_loop_of_nests (each.body)
              || (device.kind == device_kind::cpu && !in_loop)))
        append (result,
                avoid_small_launches (each, points[i], device, expanded));
      else
        result.push_back (expanded);
    }
  body = std::move (result);
}

}
