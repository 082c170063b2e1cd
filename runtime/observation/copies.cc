/* Observing StarPU's copies between the host and devices.
   SPDX-License-Identifier: LGPL-2.1-or-later

   StarPU tells of single copies only when built for tracing.  But each of our
   handles is a vector, and the vectors' way of copying can be wrapped.  */

#include "observation/run-observer.h"

namespace starpu_gcc::observation
{

namespace
{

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

}

int
run_observer::timed_copy (void *from, unsigned from_node, void *to,
                          unsigned to_node, void *channel)
{
  event copy;
  copy.kind = event_kind::copy;
  copy.start = now ();
  int status
      = starpu_methods->any_to_any (from, from_node, to, to_node, channel);
  copy.end = now ();
  auto *self = static_cast<run_observer *> (subscriber.load ());
  if (!self)
    return status;

  copy.bytes = STARPU_VECTOR_GET_NX (from) * STARPU_VECTOR_GET_ELEMSIZE (from);
  records_lock lock (self->m_records.mutex);
  copy.lane = intern (memory_name (from_node) + " to " + memory_name (to_node));
  if (is_host (from_node) && !is_host (to_node))
    {
      self->m_unclaimed_copies.emplace (STARPU_VECTOR_GET_PTR (from), copy);
      return status;
    }
  if (device_result *result
      = self->m_results.containing (STARPU_VECTOR_GET_PTR (to));
      result && is_host (to_node))
    std::tie (copy.task, copy.definition)
        = std::pair (result->task, result->definition);
  self->m_records.add (copy);
  return status;
}

void
run_observer::watch_copies ()
{
  if (starpu_methods)
    return;
  starpu_methods = starpu_interface_vector_ops.copy_methods;
  timed_methods = *starpu_methods;
  timed_methods.any_to_any = timed_copy;
  starpu_interface_vector_ops.copy_methods = &timed_methods;
}

/* The copies of those bytes were for CALL, and so are the next copies of what
   it writes.  */
void
run_observer::used_on_device (step &call, const byte_access &used)
{
  records_lock lock (m_records.mutex);
  for (auto each = m_unclaimed_copies.lower_bound (used.range.begin);
       each != m_unclaimed_copies.end () && each->first < used.range.end;
       each = m_unclaimed_copies.erase (each))
    {
      each->second.task = call.facts.task;
      each->second.definition = call.facts.definition;
      m_records.add (each->second);
    }
  if (!used.writes ())
    return;
  m_results.for_each_in (
      used.range, [this] (device_result &older) { m_results.erase (older); });
  m_results.insert (used.range)
      = { used.range, call.facts.task, call.facts.definition };
}

/* Record those that no call has claimed.  */
void
run_observer::flush_copies ()
{
  for (const auto &[address, copy] : m_unclaimed_copies)
    m_records.add (copy);
  m_unclaimed_copies.clear ();
}

}
