/* Tasks that the program inserts itself, with one of our codelets.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/runtime.h"

namespace starpu_gcc
{

namespace
{

[[noreturn]] void
refuse (const starpu_gcc_task &task, const starpu_gcc_parameter &parameter,
        const char *needed)
{
  fatal ({ task.file, task.line },
         "task '%s' was inserted directly, but parameter '%s' needs %s",
         task.name, parameter.name, needed);
}

/* Reads what STARPU_VALUE packs: a count, then each value after its size.
   StarPU's own reader asserts where we want to explain.  */
class value_reader
{
public:
  explicit value_reader (const void *values)
      : m_next (static_cast<const char *> (values))
  {
    if (values)
      read (&m_left, sizeof m_left);
  }

  bool
  next (void *value, size_t expected_size)
  {
    size_t size = 0;
    if (m_left-- <= 0)
      return false;
    read (&size, sizeof size);
    if (size == expected_size)
      read (value, size);
    return size == expected_size;
  }

private:
  void
  read (void *to, size_t size)
  {
    memcpy (to, m_next, size);
    m_next += size;
  }

  const char *m_next;
  int m_left = 0;
};

/* True if HANDLE's interface starts with the same members as a vector's, so
   that its address can be read in the same way.  */
bool
is_dense (starpu_data_handle_t handle)
{
  starpu_data_interface_id id = starpu_data_get_interface_id (handle);
  return id == STARPU_VECTOR_INTERFACE_ID || id == STARPU_VARIABLE_INTERFACE_ID
         || id == STARPU_MATRIX_INTERFACE_ID || id == STARPU_BLOCK_INTERFACE_ID;
}

/* Fill PACKED and BINDING for TASK, from what StarPU gave the running task.  */
void
bind_direct_call (const starpu_gcc_task &task, void *interfaces[],
                  const void *values, char *packed, handle_binding &binding)
{
  starpu_task *running = starpu_task_get_current ();
  value_reader reader (values);
  for (size_t i = 0; i < task.parameter_count; i++)
    {
      const starpu_gcc_parameter &parameter = *task.parameters[i];
      if (parameter.is_implicit)
        continue;
      if (parameter.kind == STARPU_GCC_VALUE)
        {
          if (!reader.next (packed + parameter.offset, parameter.size))
            refuse (task, parameter, "a STARPU_VALUE of its own size");
          continue;
        }
      if (parameter.kind != STARPU_GCC_BUFFER
          || parameter.size != sizeof (void *))
        refuse (task, parameter, "an ordinary call, because of its C++ type");
      size_t index = binding.handles.size ();
      if (index >= STARPU_TASK_GET_NBUFFERS (running)
          || !is_dense (STARPU_TASK_GET_HANDLE (running, index)))
        refuse (task, parameter, "a vector, variable, matrix or block handle");

      starpu_data_descr used = { STARPU_TASK_GET_HANDLE (running, index),
                                 STARPU_TASK_GET_MODE (running, index) };
      size_t size = starpu_data_get_size (used.handle);
      uintptr_t address
          = static_cast<starpu_vector_interface *> (interfaces[index])->ptr;
      redirect (packed, parameter, address, size);
      binding.add_whole (
          { { address, address + size },
            used.mode == STARPU_R ? STARPU_GCC_READ : STARPU_GCC_READ_WRITE,
            &parameter },
          used);
    }
}

}

void
run_direct_call (const starpu_gcc_implementation &implementation,
                 void *interfaces[], const void *values)
{
  const starpu_gcc_task &task = *implementation.task;
  site where{ task.file, task.line };
  aligned_memory packed
      = allocate_aligned (task.arguments_size, task.arguments_alignment, where);
  handle_binding binding;
  bind_direct_call (task, interfaces, values,
                    static_cast<char *> (packed.get ()), binding);

  observation::step *observed
      = notify (&observer::unordered_call_made, task, where, false);
  if (observed)
    notify (&observer::started, *observed, implementation.target);
  std::vector<scratch_memory> scratch;
  std::vector<int64_t> sizes;
  bool is_on_cpu = implementation.target == STARPU_GCC_CPU;
  const starpu_gcc_parameter *last
      = task.parameter_count ? task.parameters[task.parameter_count - 1]
                             : nullptr;
  bool has_implicit = last && last->is_implicit;
  if (has_implicit && !is_on_cpu)
    refuse (task, *last, "an ordinary call on a device, as it is no argument");
  std::optional<queued_call> queued;
  if (!is_on_cpu)
    queued.emplace (task.name, where);
  keep_failure (is_on_cpu ? run_implementation (
                    implementation, packed.get (),
                    has_implicit ? nullptr
                                 : list_sizes (task,
                                               { binding.buffers.begin (),
                                                 binding.buffers.end () },
                                               sizes),
                    where)
                          : run_staged (implementation, packed.get (), binding,
                                        interfaces, scratch, where),
                state.unowned_failure, earliest_failure::none - 1);
  /* Wait for the device now.  The task's callback belongs to the program, so
     the runtime has no later chance to free scratch memory or report the
     end.  */
  if (!is_on_cpu && (observed || !scratch.empty ()))
    state.devices.own_worker ().driver.synchronize ();
  free_scratch (scratch);
  if (observed)
    notify (&observer::ended, *observed);
}

}
