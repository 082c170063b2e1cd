/* Working out a task's footprint, and what each of its parameters stands for.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/regions.h"

#include "arguments.h"
#include "footprints/interpreter.h"
#include "generic/cxx.h"
#include "library/types.h"
#include "footprints/addresses.h"

namespace starpu_gcc::footprints
{

namespace
{

/* After MOST_ACCESSES different accesses, each further one is replaced by the
   region that encloses it.  With more than MOST_REGIONS regions, all of them
   are.  */
constexpr size_t most_accesses = 4000;
constexpr size_t most_regions = 300;

constexpr int64_t cache_line = 64;

bool
has_sole_body (const task &owner)
{
  return owner.implementations.size () == 1
         && owner.implementations[0].function == owner.function;
}

/* Make EACH a plain reference, with no stand-in for its object.  */
void
drop_stand_in (parameter &each)
{
  each.kind = STARPU_GCC_VALUE;
  each.mode = STARPU_GCC_READ;
  each.copied_class = each.element = NULL_TREE;
  each.pointer_offset = 0;
  each.extent.reset ();
}

/* A body that shows where an argument is must get the original.  */
void
keep_originals (task &owner)
{
  bool may_return_address = owner.result ()
                            && holds_data_pointers (owner.result ())
                            && borrows_memory (owner.result ());
  for (size_t i = 0; i < owner.parameters.size () && has_sole_body (owner)
                     && !has_attribute (owner.function, "offload");
       i++)
    if (parameter &each = owner.parameters[i];
        (each.kind == STARPU_GCC_CONSTANT
         || (each.copied_class && may_return_address
             && each.mode <= STARPU_GCC_READ_WRITE))
        && use_of_address (owner.function, i) >= (may_return_address
                                                      ? address_use::unknown
                                                      : address_use::exposed))
      drop_stand_in (each);
}

/* Whether a call may be given a copy of the local that parameter INDEX points
   to.  */
bool
is_copyable (const task &owner, size_t index)
{
  const parameter &each = owner.parameters[index];
  bool is_read = false;
  for (const region &used : owner.footprint->inferred)
    if (used.parameter == static_cast<int> (index) && (is_read = true)
        && (used.writes || (used.flags & STARPU_GCC_IS_ATOMIC)))
      return false;
  return is_read && each.kind == STARPU_GCC_BUFFER && POINTER_TYPE_P (each.type)
         && !each.copied_class && each.mode <= STARPU_GCC_READ_WRITE
         && each.origin != STARPU_GCC_DECLARED && has_sole_body (owner)
         && !has_attribute (owner.function, "offload") && !settings.offload_all
         && use_of_address (owner.function, index) == address_use::none;
}

void
interpret (task &owner, task_footprint &made)
{
  std::set<size_t> changed;
  interpreter running (made.found);
  for (const implementation &each : owner.implementations)
    if (each.target == STARPU_GCC_CPU)
      made.extents = running.run_task (owner, each.function, changed);
  made.extents.resize (owner.parameters.size ());

  /* A vector that may be resized cannot have a stand-in, so it is an object
     like any other.  */
  bool is_outdated = false;
  for (size_t index : changed)
    if (parameter &each = owner.parameters[index];
        has_sole_body (owner) && each.mode == STARPU_GCC_READ_WRITE
        && !has_attribute (owner.function, "offload"))
      {
        drop_stand_in (each);
        is_outdated = true;
      }
  if (is_outdated)
    interpret (owner, made = {});
}

void
replace_by_enclosure (region &made)
{
  if (made.fallback)
    made = region (*made.fallback);
}

std::vector<region>
summarize (const task &owner, task_footprint &made)
{
  summarizer sums (owner, made.found);
  std::vector<region> regions;
  std::set<std::tuple<formula, formula, bool, int, int, std::vector<formula>>>
      seen;
  for (access &each : made.found.accesses)
    {
      if (!seen.insert ({ each.address, each.width, each.writes, each.shape,
                          each.flags, each.guards })
               .second)
        continue;
      if (seen.size () > most_accesses && !each.is_stated)
        {
          made.found.exhausted = each.location;
          each.guards.clear ();
          each.address = each.address + made.found.atoms.unknown ();
        }
      sums.add (each, regions);
      if (regions.size () < 2 * most_regions)
        continue;
      merge_regions (regions);
      while (regions.size () > most_regions
             && std::any_of (regions.begin (), regions.end (),
                             [] (const region &one) { return one.fallback; }))
        {
          made.found.exhausted = each.location;
          std::for_each (regions.begin (), regions.end (),
                         replace_by_enclosure);
          merge_regions (regions);
        }
      /* The regions that remain are separate variables, too many to be worth
         the time to join.  Treat them as accesses that may be anywhere.  */
      if (regions.size () > most_regions)
        {
          for (region &one : regions)
            {
              one.shape = STARPU_GCC_ANYWHERE;
              one.root = 0;
              one.parameter = -1;
            }
          merge_regions (regions);
        }
    }
  merge_regions (regions);

  for (const formula &each : made.found.forwarded)
    if (std::optional<formula> address = sums.settle (each))
      made.watched.emplace_back (*address, made.found.cells[each]);
  for (std::optional<formula> &each : made.extents)
    if (each)
      each = sums.settle (*each);
  return regions;
}

/* A thread-local can be lent to another thread if it is only read, and its
   bytes are all there is to it.  */
void
mark_thread_locals (atom_table &atoms, std::vector<region> &regions)
{
  for (region &each : regions)
    if (const atom &root = atoms[each.root];
        root.code == op::global && DECL_THREAD_LOCAL_P (root.decl)
        && (each.writes || each.shape != STARPU_GCC_BYTES
            || (each.flags & STARPU_GCC_IS_ATOMIC)
            || !cxx::is_plain (TREE_TYPE (root.decl))
            || DECL_ARTIFICIAL (root.decl)))
      each.flags |= STARPU_GCC_STAYS_WITH_CALLER;
}

/* Choose where the bytes of the buffer INDEX come from, and drop the regions
   that then say nothing.  */
void
choose_origin (task &owner, task_footprint &made, size_t index)
{
  parameter &buffer = owner.parameters[index];
  std::vector<region> &regions = made.narrow;
  auto is_own = [=] (const region &each) {
    return each.parameter == static_cast<int> (index);
  };
  auto any_own = [&] (auto matches) {
    return std::any_of (
        regions.begin (), regions.end (),
        [&] (const region &each) { return is_own (each) && matches (each); });
  };
  auto drop = [&] (auto matches) {
    regions.erase (std::remove_if (regions.begin (), regions.end (),
                                   [&] (const region &each) {
                                     return is_own (each) && matches (each);
                                   }),
                   regions.end ());
  };
  const std::optional<formula> &extent = made.extents[index];
  /* A struct that is declared as `p[1]' and fits a cache line is not divided.
     Listing its members would cost a short call more than the call itself.  */
  int64_t size = buffer.element ? int_size_in_bytes (buffer.element) : 0;
  bool is_indivisible = TREE_CODE (buffer.type) == POINTER_TYPE
                        && buffer.name != "this" && !buffer.implicit_value
                        && extent == formula (size) && size <= cache_line;
  auto is_whole = [&] (const region &each) {
    if (each.shape != STARPU_GCC_BYTES || !each.dimensions.empty ()
        || !each.loops.empty ())
      return each.shape == STARPU_GCC_ANYWHERE;
    formula start = each.address - formula::of (each.root);
    int64_t offset = start.as_constant ().value_or (-1);
    return (start == 0 && each.width == extent)
           || (is_indivisible && offset >= 0
               && offset + each.width.as_constant ().value_or (INT32_MAX)
                      <= size);
  };

  if (made.found.stated.count (buffer.name)
      && any_own ([] (const region &each) { return each.origin->is_stated; }))
    {
      buffer.origin = STARPU_GCC_STATED;
      for (const region &each : regions)
        if (const formula::term *stride
            = is_own (each) && each.dimensions.size () == 1
                  ? &each.dimensions[0].stride.terms ()[0]
                  : nullptr;
            stride && !stride->factors[1]
            && stride->coefficient == int_size_in_bytes (buffer.element))
          if (const atom &named = made.found.atoms[stride->factors[0]];
              named.code == op::argument
              && INTEGRAL_TYPE_P (owner.parameters[named.parameter].type))
            buffer.stride_parameter = named.parameter;
      return;
    }
  if (!has_sole_body (owner) && !has_attribute (owner.function, "untracked"))
    {
      buffer.origin = STARPU_GCC_DECLARED;
      return drop ([] (const region &) { return true; });
    }
  bool has_extent = buffer.extent || buffer.kind == STARPU_GCC_VECTOR;
  bool narrows
      = buffer.mode <= STARPU_GCC_READ_WRITE
        && !has_attribute (owner.function, "untracked")
        && any_own ([] (const region &) { return true; })
        && !any_own ([&] (const region &each) {
             return (each.origin->callee && is_unseen (each.origin->callee))
                    || (has_extent && is_whole (each)
                        && each.writes == (buffer.mode != STARPU_GCC_READ));
           });
  buffer.origin = narrows ? STARPU_GCC_NARROWED : STARPU_GCC_WHOLE_IF_KNOWN;
  /* A sure one is kept to check the extent by.  */
  if (!narrows && has_extent)
    drop ([&] (const region &each) {
      return !(each.flags & STARPU_GCC_IS_SURE) || is_whole (each)
             || !each.loops.empty ()
             || !loads_of (made.found.atoms, each).empty ();
    });
}

/* Apply CHANGE to each region of MADE, and to their fallbacks.  */
void
change_regions (task_footprint &made,
                const std::function<void (region &)> &change)
{
  std::function<void (region &)> apply = [&] (region &each) {
    change (each);
    if (!each.fallback)
      return;
    region outer = *each.fallback;
    apply (outer);
    each.fallback = std::make_shared<region> (outer);
  };
  for (std::vector<region> *list : { &made.narrow, &made.wide })
    std::for_each (list->begin (), list->end (), apply);
}

/* If MADE needs loads only to test whether it is used at all, count it as used,
   and return true.  */
bool
drop_loading_tests (atom_table &atoms, region &made)
{
  region untested = made;
  untested.tests.clear ();
  untested.is_reached = false;
  untested.flags &= ~STARPU_GCC_IS_SURE;
  if (made.shape != STARPU_GCC_BYTES || made.is_confined
      || loads_of (atoms, made).empty ()
      || !loads_of (atoms, untested).empty ())
    return false;
  for (const test &each : made.tests)
    {
      /* The bounds rest on an assumption, and that on the tests before it.  */
      if (each.is_assumption)
        return false;
      untested.tests.push_back (each);
      if (!loads_of (atoms, untested).empty ())
        untested.tests.pop_back ();
    }
  made = untested;
  return true;
}

/* Give MADE a wide footprint, if some regions need loads that their enclosures
   do not.  */
void
widen (const task &owner, task_footprint &made)
{
  bool differs = false;
  for (region each : made.narrow)
    {
      int inherited = each.flags & STARPU_GCC_IS_UNTRACKED;
      for (; each.fallback && !each.origin->is_stated;
           differs = true, replace_by_enclosure (each))
        {
          const region &outer = *each.fallback;
          bool is_bounded = outer.shape != STARPU_GCC_ANYWHERE
                            || (outer.parameter >= 0
                                && (owner.parameters[outer.parameter].extent
                                    || owner.parameters[outer.parameter].kind
                                           == STARPU_GCC_VECTOR));
          std::set<symbol> own = loads_of (made.found.atoms, each);
          std::set<symbol> outers = loads_of (made.found.atoms, outer);
          if (!is_bounded
              || (each.shape != STARPU_GCC_C_STRING
                  && outer.shape != STARPU_GCC_TEXT
                  && std::includes (outers.begin (), outers.end (),
                                    own.begin (), own.end ())))
            break;
        }
      differs |= drop_loading_tests (made.found.atoms, each);
      each.flags |= inherited;
      made.wide.push_back (each);
    }
  merge_regions (made.wide);
  if (!differs)
    made.wide.clear ();
}

}

void
assign_regions (task &owner, size_t index)
{
  const parameter &buffer = owner.parameters[index];
  const formula &address = *buffer.implicit_value;
  int64_t size = buffer.extent ? tree_to_shwi (buffer.extent->front ())
                                     * int_size_in_bytes (buffer.element)
                               : 0;
  std::function<bool (const region &)> is_inside = [&] (const region &each) {
    if (!buffer.extent)
      return formula::of (each.root) == address
             && each.shape <= STARPU_GCC_ANYWHERE;
    std::optional<int64_t> start = (each.address - address).as_constant ();
    return each.shape == STARPU_GCC_BYTES
           && ((start && *start >= 0 && each.dimensions.empty ()
                && *start + each.width.as_constant ().value_or (INT32_MAX)
                       <= size)
               || (each.fallback && is_inside (*each.fallback)));
  };
  change_regions (*owner.footprint, [&] (region &each) {
    if (is_inside (each))
      each.parameter = static_cast<int> (index);
  });
  /* If no region was attributed to the buffer, its accesses may be in a merged
     region.  The part that is used is then unknown, so take the whole
     buffer.  */
  const std::vector<region> &all = owner.footprint->narrow;
  if (buffer.extent
      && std::none_of (all.begin (), all.end (), [=] (const region &each) {
           return each.parameter == static_cast<int> (index);
         }))
    owner.parameters[index].origin = STARPU_GCC_WHOLE;
}

void
release_regions (task &owner, size_t index)
{
  parameter &buffer = owner.parameters[index];
  if (buffer.origin != STARPU_GCC_NARROWED && buffer.extent)
    return;
  change_regions (*owner.footprint, [=] (region &each) {
    if (each.parameter == static_cast<int> (index))
      each.parameter = -1;
  });
  buffer.kind = STARPU_GCC_VALUE;
  buffer.extent.reset ();
}

void
infer_footprint (task &owner)
{
  auto made = std::make_shared<task_footprint> ();
  owner.footprint = made;
  keep_originals (owner);
  interpret (owner, *made);
  std::vector<region> &regions = made->narrow = summarize (owner, *made);
  mark_thread_locals (made->found.atoms, regions);
  if (has_attribute (owner.function, "untracked"))
    for (region &each : regions)
      if (!each.origin->is_stated)
        each.flags |= STARPU_GCC_IS_UNTRACKED;
  made->inferred = regions;
  if (!settings.check)
    regions.erase (std::remove_if (regions.begin (), regions.end (),
                                   [] (const region &each) {
                                     return each.flags
                                            & STARPU_GCC_IS_UNTRACKED;
                                   }),
                   regions.end ());
  for (size_t i = 0; i < owner.parameters.size (); i++)
    if (owner.parameters[i].is_buffer ())
      {
        choose_origin (owner, *made, i);
        owner.parameters[i].is_copyable = is_copyable (owner, i);
      }
  widen (owner, *made);
}

}
