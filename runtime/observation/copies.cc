/* Observing StarPU's copies between the host and devices.
   SPDX-License-Identifier: LGPL-2.1-or-later

   StarPU tells of single copies only when built for tracing. But each of
   our handles is a vector, and the vectors' way of copying can be wrapped.  */

#include "copies.h"

#include "recorder.h"
#include "activation.h"

namespace starpu_gcc::observation
{

namespace
{

/* StarPU may copy long before the call that needs it starts.  These are by the
   host's address.  */
std::multimap<uintptr_t, event> &unclaimed
    = *new std::multimap<uintptr_t, event>;

struct device_result
{
  byte_range range{};
  text_id task = 0;
  text_id definition = 0;
};

address_map<device_result> &results = *new address_map<device_result>;

const starpu_data_copy_methods *starpu_methods;
starpu_data_copy_methods timed_methods;

bool
is_host (unsigned node)
{
  return starpu_node_get_kind (node) == STARPU_CPU_RAM;
}

std::string
memory_name (unsigned node)
{
  if (is_host (node))
    return "host";
  return (starpu_node_get_kind (node) == STARPU_CUDA_RAM ? "CUDA " : "OpenCL ")
         + std::to_string (starpu_memory_node_get_devid (node));
}

int
timed_copy (void *from, unsigned from_node, void *to, unsigned to_node,
            void *channel)
{
  event copy;
  copy.kind = event_kind::copy;
  copy.start = now ();
  int status
      = starpu_methods->any_to_any (from, from_node, to, to_node, channel);
  copy.end = now ();
  if (!on ())
    return status;

  copy.bytes = STARPU_VECTOR_GET_NX (from) * STARPU_VECTOR_GET_ELEMSIZE (from);
  records_lock lock (records.mutex);
  copy.lane = intern (memory_name (from_node) + " to " + memory_name (to_node));
  if (is_host (from_node) && !is_host (to_node))
    {
      unclaimed.emplace (STARPU_VECTOR_GET_PTR (from), copy);
      return status;
    }
  if (device_result *result = results.containing (STARPU_VECTOR_GET_PTR (to));
      result && is_host (to_node))
    std::tie (copy.task, copy.definition)
        = std::pair (result->task, result->definition);
  records.add (copy);
  return status;
}

}

void
watch_copies ()
{
  if (starpu_methods)
    return;
  starpu_methods = starpu_interface_vector_ops.copy_methods;
  timed_methods = *starpu_methods;
  timed_methods.any_to_any = timed_copy;
  starpu_interface_vector_ops.copy_methods = &timed_methods;
}

void
claim_copies (const event &call, const bound_arguments &arguments)
{
  for (const buffer_argument &buffer : arguments.buffers)
    {
      if (buffer.piece_count == 0)
        continue;
      /* The first handle may begin before the buffer.  */
      uintptr_t begin
          = buffer.range.begin - arguments.pieces[buffer.first_piece].offset;
      for (auto each = unclaimed.lower_bound (begin);
           each != unclaimed.end () && each->first < buffer.range.end;
           each = unclaimed.erase (each))
        {
          each->second.task = call.task;
          each->second.definition = call.definition;
          records.add (each->second);
        }
      if (buffer.mode == STARPU_R)
        continue;
      byte_range written = { begin, buffer.range.end };
      results.for_each_in (
          written, [] (device_result &older) { results.erase (older); });
      results.insert (written) = { written, call.task, call.definition };
    }
}

void
flush_copies ()
{
  for (const auto &[address, copy] : unclaimed)
    records.add (copy);
  unclaimed.clear ();
}

}
