/* Turning nests into launches.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/skeletons.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* Enough groups to fill a GPU's multiprocessor.  */
constexpr int64_t groups_per_unit = 8;
/* Work-items' copies of arrays take this many bytes, or one group's do.  */
constexpr int64_t copies_limit = int64_t{ 64 } << 20;

std::string
summary_of (const parallel_nest &nest)
{
  std::string text = "Over ";
  for (const dimension &each : nest.band)
    text += (&each == &nest.band[0] ? "" : ", ") + each.counter->name;
  return text + (nest.reductions.empty () ? "" : ", with reductions");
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
  if (!arrays.empty () && method == array_method::own_copies)
    most_groups = smaller (is_gpu ? most_groups : device.units,
                           number (copies_limit / (is_gpu ? gpu_group_size : 1))
                               / larger (bytes, number (1)));

  expansion code{ device, nest };
  statements host;
  code.shape = share_out (code.nest, device, most_groups, host);
  if (!scalars.empty ())
    reduce_scalars (code, scalars);
  for (const reduction &each : arrays)
    reduce_array (code, each, method);

  statements body = code.prologue;
  append (body, code.nest.body);
  append (body, code.epilogue);
  statements steps = code.before;
  steps.push_back (
      launch (code.shape, body, nest.where, summary_of (*nest.nest)));
  append (steps, code.after);

  expr runs = truth_value (true);
  for (expr each : code.shape.groups)
    runs = both (runs, less (number (0), each));
  host.push_back (branch (runs, steps, {}, nest.where));
  return host;
}

statement
copy_of (const statement &nest)
{
  return duplicate ({ nest })[0];
}

}

statements
expand_nest (const statement &nest, const machine &device)
{
  expr bytes = number (0);
  bool has_narrow = false;
  bool has_real = false;
  int array_count = 0;
  for (const reduction &each : nest.nest->reductions)
    if (each.is_array)
      {
        type_ref type = (*each.places.begin ())->type;
        bytes = bytes + array_bytes (each, device);
        has_narrow |= type->size < 4;
        has_real |= type->is_real ();
        array_count++;
      }
  if (array_count == 0 || device.kind == device_kind::cpu)
    return expand (nest, device, array_method::own_copies, bytes);

  /* No device has atomic operations on bytes.  */
  if (has_narrow)
    return expand (nest, { device_kind::cpu, device.units, device.lengths },
                   array_method::own_copies, bytes);
  /* Atomic operations would round otherwise on each run.  */
  array_method if_small = has_real || array_count > 2
                              ? array_method::own_copies
                              : array_method::group_copies;
  return { branch (
      less (number (group_copy_limit), bytes),
      expand (copy_of (nest), device, array_method::atomics, bytes),
      expand (nest, device, if_small, bytes), nest.where) };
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
apply_skeletons (statements &body, const machine &device)
{
  statements result;
  for (statement &each : body)
    if (each.is (action::nest))
      append (result, expand_nest (each, device));
    else
      {
        apply_skeletons (each.body, device);
        apply_skeletons (each.otherwise, device);
        result.push_back (std::move (each));
      }
  body = std::move (result);
}

}
