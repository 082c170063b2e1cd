/* Finding a call's bytes from its extents, its registrations and its regions.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tasks/footprint.h"
#include "tasks/table.h"

namespace starpu_gcc
{

namespace
{

const starpu_gcc_region all_memory = {
  "all of memory", "", 0, STARPU_GCC_ANYWHERE, STARPU_GCC_READ_WRITE, 0, -1, 0,
  nullptr
};

/* Whether USE is a region in the buffer of parameter INDEX.  */
bool
is_of (const byte_access &use, size_t index)
{
  return use.region->parameter == static_cast<int> (index);
}

/* The bytes in the largest of the regions of parameter INDEX in LISTED.  A
   region may be several accesses in a row.  */
size_t
largest_region (const region_list &listed, size_t index)
{
  size_t largest = 0;
  size_t bytes = 0;
  const starpu_gcc_region *last = nullptr;
  for (const byte_access &use : listed.found)
    if (is_of (use, index) && use.range.size () < INT64_MAX)
      {
        bytes = (std::exchange (last, use.region) == use.region ? bytes : 0)
                + use.size ();
        largest = std::max (largest, bytes);
      }
  return largest;
}

}

/* The bytes that the extent or the registration of parameter INDEX names, which
   may be none; or nothing if it has neither.  */
std::optional<byte_range>
footprint::range_of (size_t index, const int64_t *sizes,
                     const registration_map &registered) const
{
  const starpu_gcc_parameter &parameter = *task->parameters[index];
  const char *pointer = get_pointer (packed, parameter);
  if (parameter.kind == STARPU_GCC_CONSTANT)
    return byte_range::of (pointer, parameter.element_size);

  int64_t size = parameter.kind == STARPU_GCC_VECTOR
                     ? get_pointer (packed, parameter, 1) - pointer
                     : sizes[index];
  if (size == STARPU_GCC_NO_EXTENT)
    for (const passed_local &each : locals)
      if (each.index == static_cast<int> (index))
        return each.bytes;
  if (size < 0)
    check_extents (*task, sizes, where);
  if (!pointer || size == 0)
    return byte_range{};

  uintptr_t begin = byte_range::of (pointer, 0).begin;
  registration *around = registered.containing (begin);
  if (size == STARPU_GCC_NO_EXTENT)
    {
      if (!around && registered.empty_ones.count (begin) == 0)
        return {};
      return byte_range{ begin, around ? around->range.end : begin };
    }

  byte_range range = byte_range::of (pointer, size);
  if (range.end < range.begin)
    fatal (where,
           "task '%s': the extent of parameter '%s' overflows the address "
           "space; check the values that it is computed from",
           task->name, parameter.name);
  if (around && range.end > around->range.end)
    fatal (where,
           "task '%s': the extent of parameter '%s', %zu bytes, runs %zu "
           "bytes past the end of the memory registered at %s:%d; register "
           "more, or pass less",
           task->name, parameter.name, range.size (),
           range.end - around->range.end, around->origin.file,
           around->origin.line);
  return range;
}

void
footprint::refuse_unsized (const starpu_gcc_parameter &parameter) const
{
  fatal (where,
         "task '%s': parameter '%s' has no extent, and is given an "
         "unregistered pointer (%p); declare its extent, as in '%s[n]' "
         "(C++ ignores brackets: use a std::span), state it with "
         "'#pragma starpu reads' or 'writes', "
         "or use '#pragma starpu register' first",
         task->name, parameter.name,
         static_cast<const void *> (get_pointer (packed, parameter)),
         parameter.name);
}

/* Report a region that surely leaves the EXTENT of parameter INDEX.  The
   checking build finds the very access.  */
void
footprint::check_regions (size_t index, byte_range extent) const
{
  for (const byte_access &use : regions.found)
    if (is_of (use, index) && use.has_flag (STARPU_GCC_IS_SURE)
        && use.region->shape == STARPU_GCC_BYTES && !extent.contains (use.range)
        && !task->is_checked)
      {
        bool is_before = use.range.begin < extent.begin;
        fatal (where,
               "task '%s' %s %zu bytes %s of parameter '%s', at %s:%d; correct "
               "its extent, or leave that out to have it inferred",
               task->name, use.writes () ? "writes" : "reads",
               is_before ? extent.begin - use.range.begin
                         : use.range.end - extent.end,
               is_before ? "before the start" : "past the end",
               task->parameters[index]->name, use.region->file,
               use.region->line);
      }
}

/* Add the regions of parameter INDEX that are in its RANGE, or below it in the
   memory that it is REGISTERED with.  */
void
footprint::add_narrowed (size_t index, byte_range range,
                         const registration *registered)
{
  if (registered)
    range.begin = registered->range.begin;
  for (byte_access use : regions.found)
    if (is_of (use, index) && use.confine (range))
      accesses.push_back (use);
}

/* The accesses from number FIRST on are the regions of parameter INDEX, which
   IS_SIZED by an extent or a registration, or not.  Make a buffer of them if
   its ORIGIN or a device needs one.  */
void
footprint::gather_parts (size_t index, size_t first, int origin, bool is_sized)
{
  const starpu_gcc_parameter &parameter = *task->parameters[index];
  auto parts = accesses.begin () + static_cast<ptrdiff_t> (first);
  byte_range whole = byte_range::of (get_pointer (packed, parameter), 0);
  bool is_bounded = true;
  bool exists = true;
  bool writes = false;
  size_t longest = 0;
  for (auto each = parts; each != accesses.end (); ++each)
    {
      is_bounded &= each->range.begin >= whole.begin
                    && each->range.size () < INT64_MAX
                    && !each->has_flag (STARPU_GCC_IS_ATOMIC);
      exists &= is_sized || each->has_flag (STARPU_GCC_EXISTS);
      writes |= each->writes ();
      whole.end = std::max (whole.end, each->range.end);
      longest = std::max (longest, each->size ());
    }
  /* A reduction into a single number is assumed to exist, since the user has
     declared it.  */
  exists |= parameter.mode == STARPU_GCC_REDUCE
            && whole.size () == parameter.element_size;
  bool is_whole
      = origin == STARPU_GCC_WHOLE || parameter.mode == STARPU_GCC_REDUCE;
  if (!is_sized && !native_sizes.empty ())
    native_sizes[index] = is_bounded && (exists || !is_whole)
                              ? static_cast<int64_t> (whole.size ())
                              : -1;
  if (!is_bounded || !exists)
    unsized = &parameter;
  if (!is_bounded || !exists || !(is_whole || may_leave_host) || whole.empty ())
    return;

  if (is_whole || longest == whole.size ())
    {
      accesses.resize (first);
      return accesses.push_back ({ whole,
                                   parameter.mode == STARPU_GCC_REDUCE
                                       ? parameter.mode
                                   : writes ? STARPU_GCC_READ_WRITE
                                            : STARPU_GCC_READ,
                                   &parameter });
    }
  for (auto each = parts; each != accesses.end (); ++each)
    {
      each->parameter = &parameter;
      each->device_offset = each->range.begin - whole.begin;
      each->device_pitch = each->pitch;
    }
}

/* Add the accesses of parameter INDEX, which has no extent or registration.
   They are its regions, or all of memory if its ORIGIN is
   STARPU_GCC_DECLARED.  */
void
footprint::add_unsized (size_t index, int origin)
{
  const starpu_gcc_parameter &parameter = *task->parameters[index];
  m_unsized.push_back (static_cast<int> (index));
  if (origin == STARPU_GCC_DECLARED)
    {
      unsized = &parameter;
      unbounded = parameter.name;
      if (!native_sizes.empty ())
        native_sizes[index] = -1;
      return accesses.push_back ({ all_addresses,
                                   parameter.mode == STARPU_GCC_READ
                                       ? STARPU_GCC_READ
                                       : STARPU_GCC_READ_WRITE,
                                   nullptr, &all_memory });
    }
  size_t first = accesses.size ();
  for (const byte_access &use : regions.found)
    if (is_of (use, index))
      accesses.push_back (use);
  if (may_leave_host || !native_sizes.empty ()
      || parameter.mode == STARPU_GCC_REDUCE)
    gather_parts (index, first, origin, false);
}

void
footprint::add_buffer (size_t index, const int64_t *sizes,
                       const registration_map &registered)
{
  const starpu_gcc_parameter &parameter = *task->parameters[index];
  /* Another file may have an implementation that this one has not seen.  */
  int origin
      = parameter.origin == STARPU_GCC_STATED || !linked (*task).has_other_code
            ? parameter.origin
            : STARPU_GCC_DECLARED;
  bool has_extent = sizes[index] != STARPU_GCC_NO_EXTENT
                    || parameter.kind != STARPU_GCC_BUFFER;
  std::optional<byte_range> range
      = origin == STARPU_GCC_STATED || (parameter.is_implicit && !has_extent)
            ? std::nullopt
            : range_of (index, sizes, registered);
  if (!range)
    return add_unsized (index, origin);
  if (range->empty ())
    return;

  /* Skip vectors with an explicit mode such as `output'.  Growing one is
     reported with a more specific error.  */
  if (has_extent && origin != STARPU_GCC_DECLARED
      && (parameter.kind != STARPU_GCC_VECTOR
          || parameter.mode <= STARPU_GCC_READ_WRITE))
    check_regions (index, *range);
  if (!native_sizes.empty ())
    native_sizes[index] = static_cast<int64_t> (range->size ());
  /* On a device or another rank, a buffer is cheapest to transfer in one piece.
     There it is split into parts only to skip large gaps between rows.  */
  bool is_dense = (may_leave_host || regions.keeps_objects_apart)
                  && largest_region (regions, index) > range->size () / 4 * 3;
  auto needs_parts = [&] (const byte_access &use) {
    return is_of (use, index)
           && ((use.pitch != 0 && !is_dense)
               || (!has_extent && use.range.begin < range->begin
                   && !may_leave_host));
  };
  if (origin != STARPU_GCC_NARROWED
      || ((may_leave_host || regions.keeps_objects_apart)
          && std::none_of (regions.found.begin (), regions.found.end (),
                           needs_parts)))
    return accesses.push_back ({ *range, parameter.mode, &parameter });
  size_t first = accesses.size ();
  add_narrowed (index, *range,
                has_extent ? nullptr : registered.containing (range->begin));
  if (may_leave_host)
    gather_parts (index, first, origin, true);
}

void
footprint::pack_rows (const starpu_gcc_task &task, void *packed,
                      const std::vector<byte_access *> &accesses)
{
  for (size_t i = 0; i < task.parameter_count; i++)
    {
      /* Buffers that share a stride get the same one, which the widest
         decides.  */
      std::vector<byte_access *> sharing;
      size_t elements = 0;
      bool can_pack = true;
      for (byte_access *each : accesses)
        if (static_cast<size_t> (each->parameter->stride_parameter) == i + 1)
          {
            can_pack &= each->pitch != 0 && each->device_offset == 0
                        && std::none_of (sharing.begin (), sharing.end (),
                                         [=] (auto *other) {
                                           return other->parameter
                                                  == each->parameter;
                                         });
            elements = std::max (elements,
                                 each->width / each->parameter->element_size);
            sharing.push_back (each);
          }
      if (sharing.empty () || !can_pack)
        continue;
      for (byte_access *each : sharing)
        each->device_pitch = elements * each->parameter->element_size;
      const starpu_gcc_parameter &stride = *task.parameters[i];
      auto store = [&] (auto value) {
        if (sizeof value == stride.size)
          memcpy (static_cast<char *> (packed) + stride.offset, &value,
                  sizeof value);
      };
      store (static_cast<uint8_t> (elements));
      store (static_cast<uint16_t> (elements));
      store (static_cast<uint32_t> (elements));
      store (static_cast<uint64_t> (elements));
    }
}

/* Add all of memory in some MODE, because of CAUSE.  What the host has acquired
   is not the call's to use.  */
void
footprint::add_all_memory (int mode, const char *cause,
                           const registration_map &registered)
{
  unbounded = cause;
  std::vector<byte_range> holes;
  if (registered.holds_in_force > 0)
    registered.for_each_in (all_addresses, [&] (const registration &each) {
      if (!each.holds.empty ())
        holes.push_back (each.range);
    });
  if (find_private)
    find_private (holes);
  std::sort (holes.begin (), holes.end (),
             [] (byte_range a, byte_range b) { return a.begin < b.begin; });

  byte_range left = all_addresses;
  for (byte_range each : holes)
    {
      if (left.begin < each.begin)
        accesses.push_back (
            { { left.begin, each.begin }, mode, nullptr, &all_memory });
      left.begin = std::max (left.begin, each.end);
    }
  accesses.push_back ({ left, mode, nullptr, &all_memory });
}

void
footprint::check_reductions ()
{
  for (byte_access &reduced : accesses)
    for (const byte_access &other : accesses)
      if (reduced.mode == STARPU_GCC_REDUCE && &other != &reduced
          && other.region != &all_memory && other.overlaps (reduced))
        {
          int index = other.region ? other.region->parameter : -1;
          if (other.parameter || index >= 0)
            fatal (where,
                   "task '%s': the reduction parameter '%s' overlaps parameter "
                   "'%s'; give it memory of its own",
                   task->name, reduced.name (),
                   (other.parameter ? other.parameter : task->parameters[index])
                       ->name);
          /* The body may read the real value by another name.  */
          reduced.mode = STARPU_GCC_READ_WRITE;
        }
}

__attribute__ ((noinline)) bool
footprint::decode_slowly (const int64_t *sizes,
                          const registration_map &registered)
{
  accesses.clear ();
  m_unsized.clear ();
  if (!task->narrow_footprint)
    regions.clear ();
  native_sizes.assign (linked (*task).is_native ? task->parameter_count + 1 : 0,
                       0);
  for (size_t i = 0; i < task->parameter_count; i++)
    if (int kind = task->parameters[i]->kind;
        kind != STARPU_GCC_VALUE && kind != STARPU_GCC_OBJECT)
      add_buffer (i, sizes, registered);
  for (const byte_access &use : regions.found)
    if (use.region->parameter < 0)
      accesses.push_back (use);

  /* Checked calls and calls on ranks list the result's slot as a write.  Other
     calls store the result in private storage, which needs no ordering.  */
  if (task->result && (task->is_checked || regions.keeps_objects_apart))
    accesses.push_back ({ byte_range::of (get_pointer (packed, *task->result),
                                          task->result->element_size),
                          STARPU_GCC_WRITE, task->result });

  /* Uses of all of memory are taken out, and put back as one.  */
  std::optional<int> mode;
  auto is_unbounded = [&] (const byte_access &use) {
    if (use.range.size () < INT64_MAX || use.has_flag (STARPU_GCC_IS_UNTRACKED))
      return false;
    mode = use.writes () || use.has_flag (STARPU_GCC_IS_ATOMIC)
               ? STARPU_GCC_READ_WRITE
               : mode.value_or (STARPU_GCC_READ);
    if (!unbounded)
      {
        unbounded = use.name ();
        unbounded_region = use.region;
      }
    return true;
  };
  accesses.erase (
      std::remove_if (accesses.begin (), accesses.end (), is_unbounded),
      accesses.end ());
  if (const starpu_gcc_region *doubtful
      = regions.unread ? regions.unread : regions.find_outdated (accesses))
    {
      if (!regions.may_wait)
        return false;
      /* The values that the lister has left for generated code may not hold
         either.  */
      native_sizes.clear ();
      mode = STARPU_GCC_READ_WRITE;
      unbounded = doubtful->name;
      unbounded_region = doubtful;
    }

  bytes = 0;
  has_reduction = has_regions = has_parts = false;
  for (const byte_access &use : accesses)
    {
      bytes += use.size ();
      has_reduction |= use.mode == STARPU_GCC_REDUCE;
      has_regions |= use.is_in_place ();
      has_parts |= use.is_part ();
    }
  has_regions |= mode.has_value ();
  if (mode)
    add_all_memory (*mode, unbounded, registered);
  if (has_reduction)
    check_reductions ();
  return true;
}

/* A short way for the usual call of a task that declares nothing: its regions
   are its accesses.  The result is false if this is not such a call.  */
bool
footprint::take_regions (const int64_t *sizes)
{
  if (may_leave_host || !locals.empty () || regions.keeps_objects_apart
      || regions.unread || task->is_checked || linked (*task).has_other_code)
    return false;
  for (size_t i = 0; i < task->parameter_count; i++)
    if (const starpu_gcc_parameter &each = *task->parameters[i];
        each.kind != STARPU_GCC_VALUE
        && (each.kind != STARPU_GCC_BUFFER || sizes[i] != STARPU_GCC_NO_EXTENT
            || each.origin == STARPU_GCC_DECLARED
            || each.mode == STARPU_GCC_REDUCE))
      return false;

  size_t total = 0;
  for (const byte_access &use : regions.found)
    {
      if (use.range.size () >= INT64_MAX)
        return false;
      total += use.size ();
    }
  if (regions.find_outdated (regions.found))
    return false;
  accesses.swap (regions.found);
  bytes = total;
  has_regions = !accesses.empty ();
  has_reduction = has_parts = false;
  return true;
}

bool
footprint::decode (const int64_t *sizes, const registration_map &registered)
{
  unbounded = nullptr;
  unbounded_region = nullptr;
  unsized = nullptr;
  native_sizes.clear ();
  if ((task->result && (task->is_checked || regions.keeps_objects_apart))
      || registered.size () > 0 || !registered.empty_ones.empty ()
      || linked (*task).is_native)
    return decode_slowly (sizes, registered);
  if (task->narrow_footprint)
    return take_regions (sizes) || decode_slowly (sizes, registered);

  /* The fast path, for calls whose buffers all have plain extents.  Decoding is
     much of a tiny call's cost, so this loop works on local variables, and
     leaves every other case to decode_slowly.  */
  const starpu_gcc_parameter *const *parameters = task->parameters;
  const void *arguments = packed;
  auto next = accesses.begin ();
  size_t total = 0;
  for (size_t i = 0, count = task->parameter_count; i < count; i++)
    {
      const starpu_gcc_parameter &parameter = *parameters[i];
      if (parameter.kind == STARPU_GCC_VALUE)
        continue;
      byte_range range
          = byte_range::of (get_pointer (arguments, parameter), sizes[i]);
      if (parameter.kind != STARPU_GCC_BUFFER || sizes[i] <= 0
          || parameter.mode == STARPU_GCC_REDUCE
          || static_cast<intptr_t> (range.begin) <= 0)
        return decode_slowly (sizes, registered);
      if (next == accesses.end ())
        next = accesses.emplace (next);
      *next++ = { range, parameter.mode, &parameter };
      total += range.size ();
    }
  accesses.erase (next, accesses.end ());
  bytes = total;
  has_reduction = has_regions = has_parts = false;
  return true;
}

}
