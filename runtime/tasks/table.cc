/* The tasks that the program's files define, and their codelets.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tasks/table.h"

#include "base/hashing.h"

#include <algorithm>
#include <cstring>
#include <dlfcn.h>

namespace starpu_gcc
{

namespace
{

using implementation_list = std::vector<const starpu_gcc_implementation *>;

site
site_of (const starpu_gcc_task &definition)
{
  return { definition.file, definition.line };
}

/* The size of a codelet in the StarPU that is loaded, which its build options
   change.  StarPU does not tell, but it clears exactly that much.  */
size_t
loaded_codelet_size ()
{
  static const size_t size = [] {
    std::vector<char> room (size_t{ 1 } << 17, 1);
    starpu_codelet_init (reinterpret_cast<starpu_codelet *> (room.data ()));
    return std::find (room.begin (), room.end (), 1) - room.begin ();
  }();
  return size;
}

/* Nothing else in UNIT can be read if it has another version.  */
void
check_version (const starpu_gcc_unit &unit)
{
  if (unit.abi_version == STARPU_GCC_ABI_VERSION)
    return;
  Dl_info library{};
  dladdr (&unit, &library);
  fatal ({ "libstarpu-gcc", 0 },
         "'%s' has a file that was compiled by %s starpu-gcc than this "
         "runtime's, " STARPU_GCC_VERSION
         "; compile its files again with this one",
         library.dli_fname ? library.dli_fname : "the program",
         unit.abi_version < STARPU_GCC_ABI_VERSION ? "an older" : "a newer");
}

void
check_compatibility (const starpu_gcc_unit &unit)
{
  site where = site_of (*unit.tasks[0]);
  int major;
  int minor;
  int release;
  starpu_get_version (&major, &minor, &release);
  if (major != STARPU_MAJOR_VERSION || minor != STARPU_MINOR_VERSION
      || loaded_codelet_size () != sizeof (starpu_codelet))
    fatal (where,
           "libstarpu-gcc was built for another build of StarPU (%d.%d) than "
           "the one in use (%d.%d); rebuild starpu-gcc for this one",
           STARPU_MAJOR_VERSION, STARPU_MINOR_VERSION, major, minor);
  if (unit.starpu_major != major || unit.starpu_minor != minor
      || unit.codelet_size != sizeof (starpu_codelet))
    fatal (where,
           "this file was compiled for another build of StarPU (%d.%d) than "
           "the one in use (%d.%d); compile it again",
           unit.starpu_major, unit.starpu_minor, major, minor);
}

bool
has_kind (const starpu_gcc_task &task, int kind)
{
  return std::any_of (task.parameters, task.parameters + task.parameter_count,
                      [=] (auto *each) { return each->kind == kind; });
}

bool
same_parameters (const starpu_gcc_task &one, const starpu_gcc_task &other)
{
  return std::equal (one.parameters, one.parameters + one.parameter_count,
                     other.parameters, other.parameters + other.parameter_count,
                     [] (auto *a, auto *b) {
                       return a->offset == b->offset && a->size == b->size;
                     });
}

/* Have DEFINITION's calls update its parameter INDEX in place, in order.  */
void
stop_reducing (linked_task &task, starpu_gcc_task &definition, size_t index)
{
  revised_parameters &revised = task.revisions.emplace_back ();
  for (size_t i = 0; i < definition.parameter_count; i++)
    revised.copies.push_back (*definition.parameters[i]);
  revised.copies[index].mode = STARPU_GCC_READ_WRITE;
  for (const starpu_gcc_parameter &each : revised.copies)
    revised.list.push_back (&each);
  definition.parameters = revised.list.data ();
}

/* Each file has judged only the implementations that it declares, and a call
   may run any file's.  So a reduction of TASK has private copies only if all
   files merge them, and in the same way.  */
void
reconcile_reductions (linked_task &task)
{
  const starpu_gcc_task &first = *task.definitions.front ();
  const starpu_gcc_task &added = *task.definitions.back ();
  for (size_t i = 0; i < added.parameter_count; i++)
    {
      const starpu_gcc_parameter &one = *first.parameters[i];
      const starpu_gcc_parameter &other = *added.parameters[i];
      if (one.mode == STARPU_GCC_REDUCE && other.mode == STARPU_GCC_REDUCE
          && one.reduction_replacements == other.reduction_replacements)
        continue;
      for (starpu_gcc_task *each : task.definitions)
        if (each->parameters[i]->mode == STARPU_GCC_REDUCE)
          stop_reducing (task, *each, i);
    }
}

/* The description of LISTED from the file of TASK that has its code.  */
const starpu_gcc_implementation &
best_description (const linked_task &task,
                  const starpu_gcc_implementation &listed)
{
  for (const starpu_gcc_task *definition : task.definitions)
    for (size_t i = 0; i < definition->implementation_count; i++)
      if (const starpu_gcc_implementation &each
          = *definition->implementations[i];
          each.body_hash && !strcmp (each.key, listed.key))
        return each;
  return listed;
}

/* Work out what the history of TASK, with IMPLEMENTATIONS, is keyed on, and
   whether it needs a worker.  */
void
update_keys (linked_task &task, const implementation_list &implementations)
{
  uint64_t identity = 0;
  bool needs_worker = false;
  std::vector<starpu_gcc_integer> sizing;
  for (const starpu_gcc_implementation *listed : implementations)
    {
      const starpu_gcc_implementation &each = best_description (task, *listed);
      needs_worker |= each.target == STARPU_GCC_CPU && each.asks_for_worker;
      identity
          = hash_number (hash_text (identity, each.task->name), each.target);
      identity = each.body_hash ? hash_number (identity, each.body_hash)
                                : hash_text (identity, each.key);
      for (size_t i = 0; i < each.loop_size_count; i++)
        {
          const starpu_gcc_integer &value = *each.loop_sizes[i];
          auto same = [&] (auto &seen) { return seen.offset == value.offset; };
          if (sizing.size () < std::size (task.sizing)
              && std::none_of (sizing.begin (), sizing.end (), same))
            sizing.push_back (value);
        }
    }
  task.identity = identity;
  task.needs_worker = needs_worker;

  for (size_t i = 0; i < sizing.size (); i++)
    if (i >= task.sizing_count || task.sizing[i].offset != sizing[i].offset)
      {
        task.sizing_count = i;
        task.sizing[i] = sizing[i];
      }
  task.sizing_count = sizing.size ();
}

/* The different implementations of TASK for TARGET.  */
implementation_list
implementations_for (const linked_task &task, int target)
{
  implementation_list result;
  for (const starpu_gcc_task *definition : task.definitions)
    for (size_t i = 0; i < definition->implementation_count; i++)
      {
        const starpu_gcc_implementation *each = definition->implementations[i];
        auto same = [=] (auto *seen) { return !strcmp (seen->key, each->key); };
        if (each->target == target
            && std::none_of (result.begin (), result.end (), same))
          result.push_back (each);
        if (result.size () > STARPU_MAXIMPLEMENTATIONS)
          fatal (site_of (*definition),
                 "task '%s' has too many \"%s\" implementations in the files "
                 "linked together; StarPU allows %d",
                 definition->name, target_name (target),
                 STARPU_MAXIMPLEMENTATIONS);
      }
  return result;
}

/* Make the codelet list the implementations of all of TASK's files.  */
void
update_codelet (linked_task &task)
{
  starpu_codelet &codelet = *task.codelet;
  starpu_cpu_func_t *slots[]
      = { codelet.cpu_funcs, codelet.opencl_funcs, codelet.cuda_funcs };
  uint32_t targets = 0;
  bool has_rivals = false;
  implementation_list all;
  for (int target = 0; target < STARPU_GCC_TARGET_COUNT; target++)
    {
      implementation_list list = implementations_for (task, target);
      for (size_t i = 0; i < STARPU_MAXIMPLEMENTATIONS; i++)
        {
          task.listed[target][i] = i < list.size () ? list[i] : nullptr;
          slots[target][i] = i < list.size () ? list[i]->thunk : nullptr;
        }
      has_rivals |= list.size () > 1;
      all.insert (all.end (), list.begin (), list.end ());
      auto is_generated
          = [] (auto *each) { return each->generated != nullptr; };
      auto written
          = std::find_if_not (list.begin (), list.end (), is_generated);
      auto generated = std::find_if (list.begin (), list.end (), is_generated);
      task.first[target] = written == list.end () ? nullptr : *written;
      if (target == STARPU_GCC_CPU)
        task.is_native
            = std::any_of (list.begin (), list.end (),
                           [] (auto *each) { return each->native != nullptr; });
      task.generated[target]
          = generated == list.end () ? nullptr : (*generated)->generated;
      if (!list.empty ())
        targets |= target_mask (target);
    }
  update_keys (task, all);
  task.has_rivals = has_rivals;
  task.has_other_code
      = std::count_if (all.begin (), all.end (),
                       [] (auto *each) { return !each->generated; })
        > 1;
  /* An implementation may have come or gone.  */
  for (duration_estimate &each : task.durations)
    each.forget ();

  codelet.where = targets;
  task.targets = targets;
}

}

void
task_table::add (starpu_gcc_unit &unit, starpu_perfmodel &model)
{
  check_version (unit);
  std::lock_guard<std::mutex> guard (m_mutex);
  if (unit.tasks[0]->state)
    return;
  check_compatibility (unit);
  for (size_t i = 0; i < unit.task_count; i++)
    {
      starpu_gcc_task &definition = *unit.tasks[i];
      linked_task &task = m_by_codelet[definition.codelet];
      if (!task.codelet)
        {
          task.codelet = definition.codelet;
          task.has_object = has_kind (definition, STARPU_GCC_OBJECT);
          task.has_vector = has_kind (definition, STARPU_GCC_VECTOR);
          task.has_constant = has_kind (definition, STARPU_GCC_CONSTANT);
        }
      else if (!same_parameters (definition, *task.definitions[0]))
        fatal (site_of (definition),
               "task '%s' has other parameters here than at %s:%d; declare it "
               "once, in a header",
               definition.name, task.definitions[0]->file,
               task.definitions[0]->line);
      if (!task.codelet->model)
        task.codelet->model = &model;
      task.definitions.push_back (&definition);
      reconcile_reductions (task);
      update_codelet (task);
      m_by_wrapper[definition.wrapper] = &task;
      definition.state = &task;
    }
}

void
task_table::remove (starpu_gcc_unit &unit)
{
  std::lock_guard<std::mutex> guard (m_mutex);
  for (size_t i = 0; i < unit.task_count; i++)
    {
      starpu_gcc_task *definition = unit.tasks[i];
      linked_task &task = linked (*definition);
      definition->state = nullptr;
      task.definitions.erase (std::find (task.definitions.begin (),
                                         task.definitions.end (), definition));
      update_codelet (task);
      if (task.definitions.empty ())
        {
          m_by_wrapper.erase (definition->wrapper);
          m_by_codelet.erase (definition->codelet);
        }
    }
}

uint32_t
task_table::all_targets (bool with_generated_opencl)
{
  std::lock_guard<std::mutex> guard (m_mutex);
  uint32_t targets = 0;
  for (const auto &each : m_by_codelet)
    targets |= each.second.targets
               & ~(with_generated_opencl || each.second.first[STARPU_GCC_OPENCL]
                       ? 0
                       : STARPU_OPENCL);
  return targets;
}

starpu_codelet *
task_table::codelet_of (void (*wrapper) ())
{
  std::lock_guard<std::mutex> guard (m_mutex);
  auto found = m_by_wrapper.find (wrapper);
  return found == m_by_wrapper.end () ? nullptr : found->second->codelet;
}

}
