/* Warnings about arguments that are too small, or not the same on all ranks.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/callers.h"

#include "footprints/bounds.h"
#include "footprints/interpreter.h"
#include "messages.h"

namespace starpu_gcc
{

namespace
{

/* The runtime cannot tell one unregistered part of the heap from another.  */
void
check_rank_slice (footprints::findings &found,
                  const footprints::task_call &made, size_t index,
                  const parameter &buffer, survey &file)
{
  bool follows_rank = false;
  formula address = found.atoms.expand (made.arguments[index]);
  for (const formula::term &each : address.terms ())
    follows_rank |= found.rank
                    && std::count (each.factors.begin (), each.factors.end (),
                                   found.rank);
  /* The runtime compares offsets in a registration itself.  */
  bool may_be_registered = file.registers_memory
                           && (found.registers_memory
                               || found.atoms[found.atoms.root (address)].code
                                      != footprints::op::object);
  auto_diagnostic_group group;
  if (follows_rank && file.is_distributed && !may_be_registered
      && file.is_news (warning_kind::rank_slice, made.location)
      && warn (
          warning_kind::rank_slice, made.location,
          "each rank gives parameter %qs of task %qD another slice, but all "
          "ranks must make the same calls",
          buffer.name.c_str (), made.task))
    inform (made.location,
            "call it for every slice on every rank; each call runs once");
}

/* Check the extent of BUFFER against the size of the object that it is
   given.  */
void
check_fits (footprints::findings &found, const footprints::task_call &made,
            size_t index, const parameter &buffer, survey &file)
{
  footprints::atom_table &atoms = found.atoms;
  formula address = atoms.flatten (atoms.expand (made.arguments[index]));
  symbol base = atoms.base (address);
  std::optional<formula> room = found.objects[base].size;
  if (atoms[base].code == footprints::op::global
      && int_size_in_bytes (TREE_TYPE (atoms[base].decl)) > 0)
    room = int_size_in_bytes (TREE_TYPE (atoms[base].decl));
  formula offset = address - formula::of (base);
  /* A block of a matrix is named by whole rows from its first element.  */
  if (!room || !made.sizes[index] || !POINTER_TYPE_P (buffer.type)
      || buffer.copied_class || (buffer.extent->size () > 1 && offset != 0))
    return;

  footprints::bounds known (atoms, footprints::atom_table::oldest_rank);
  known.replacement = [] (symbol) { return std::nullopt; };
  for (const formula &each : made.guards)
    known.add_condition (known.settle (atoms.expand (each)));
  formula excess
      = known.settle (atoms.expand (offset + *made.sizes[index] - *room));
  bool is_constant = excess.as_constant ().has_value ();
  std::optional<formula> most = known.upper (excess);
  if (!most || most->as_constant ().value_or (0) <= 0
      || (!is_constant && (!known.is_exact || !known.is_tight))
      || std::any_of (
          known.tests.begin (), known.tests.end (),
          [] (const footprints::test &each) { return each.truth == 0; })
      || !file.is_news (warning_kind::past_extent, made.location))
    return;
  auto_diagnostic_group group;
  const char *name = buffer.name.c_str ();
  if (warn (warning_kind::past_extent, made.location,
            "the extent of parameter %qs of task %qD goes past the end of "
            "the memory that it is given",
            name, made.task))
    inform (buffer.location, "the extent of %qs is declared here", name);
}

}

void
check_caller (tree function, survey &file)
{
  footprints::findings found;
  footprints::interpreter (found).run_caller (function, file.tasks);
  for (const footprints::task_call &made : found.task_calls)
    for (size_t i = 0; i < made.arguments.size (); i++)
      if (const parameter &buffer = file.tasks[made.task]->parameters[i];
          buffer.kind == STARPU_GCC_BUFFER)
        {
          check_fits (found, made, i, buffer, file);
          check_rank_slice (found, made, i, buffer, file);
        }
}

}
