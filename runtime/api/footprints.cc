/* What a task's lister calls, to report the footprint of a call.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/runtime.h"
#include "process/entry.h"
#include "process/library-objects.h"

#include <istream>
#include <unistd.h>

namespace starpu_gcc
{

namespace
{

/* The smallest page size of any system.  */
constexpr uintptr_t page_size = 4096;

void *
pointer_to (uintptr_t address)
{
  return byte_range{ address, address }.pointer ();
}

/* Whether BYTES, which REGION describes, may be read now.  */
bool
prepare_read (region_list &list, const starpu_gcc_region &region,
              byte_range bytes, bool is_sure)
{
  if (list.unread || bytes.begin < page_size || bytes.end < bytes.begin)
    return false;
  for (uintptr_t page = bytes.begin / page_size;
       page <= (bytes.end - 1) / page_size; list.readable_page = page++)
    if (!is_sure && page != list.readable_page)
      {
        std::optional<bool> exists = is_readable (page * page_size);
        if (!exists)
          list.unread = &region;
        if (!exists.value_or (false))
          return false;
      }

  if (!(starpu_gcc_pending & STARPU_GCC_PENDING_CALLS)
      || (!task_graph::own_caller && !family::own ()))
    return true;
  if (list.may_wait)
    starpu_gcc_guard (bytes.begin, bytes.size (),
                      STARPU_GCC_PEEK + STARPU_GCC_ACTION_LIMIT * region.line,
                      region.file);
  else if (!can_read_at_once (bytes))
    list.unread = &region;
  return !list.unread;
}

/* Make REGION cover all of memory.  This is for bytes that cannot be found, as
   with the program's own allocator or kind of stream.  */
void
add_all_memory (region_list &list, const starpu_gcc_region &region)
{
  list.found.push_back ({ all_addresses, region.mode, nullptr, &region });
}

void
add_range (region_list &list, const starpu_gcc_region &region, byte_range range)
{
  list.add (region, range.begin, static_cast<int64_t> (range.size ()));
}

/* Add the C string at ADDRESS, up to WIDTH bytes.  Each byte must be made
   readable before it is tested for the terminator.  */
void
add_c_string (region_list &list, const starpu_gcc_region &region,
              uintptr_t address, size_t width)
{
  byte_range text = { address, address };
  while (text.size () < width
         && prepare_read (list, region, { text.end, text.end + 1 },
                          region.flags & STARPU_GCC_IS_SURE))
    if (*static_cast<const char *> (pointer_to (text.end++)) == 0)
      break;
  if (!text.empty ())
    list.watch (region, text);
  add_range (list, region, text);
}

void
add_text (region_list &list, const starpu_gcc_region &region, uintptr_t address)
{
  byte_range object = { address, address + sizeof (std::string) };
  if (!prepare_read (list, region, object, region.flags & STARPU_GCC_IS_SURE))
    return;
  const auto &text = *static_cast<const std::string *> (object.pointer ());
  add_range (list, region, object);
  add_range (list, region,
             byte_range::of (text.data (), 1
                                               + (region.mode == STARPU_GCC_READ
                                                      ? text.size ()
                                                      : text.capacity ())));
}

void
add_stream (region_list &list, const starpu_gcc_region &region,
            uintptr_t address)
{
  /* There is no need to wait: a pending call may be writing to the stream, but
     does not change the members that are read here.  */
  if (address < page_size
      || (!(region.flags & STARPU_GCC_IS_SURE)
          && is_readable (address) == false))
    return;
  void *stream = pointer_to (address);
  /* An istream and an ostream locate their std::ios base in the same way, so
     one cast serves for both.  */
  std::optional<stream_bytes> bytes
      = region.shape == STARPU_GCC_FILE
            ? bytes_of (static_cast<FILE *> (stream))
        : region.shape == STARPU_GCC_STREAM
            ? bytes_of (*static_cast<std::ostream *> (stream))
            : bytes_of (*static_cast<std::ios *> (stream));
  if (!bytes)
    return add_all_memory (list, region);
  if (is_error_stream (*bytes) && !(region.flags & STARPU_GCC_IS_UNTRACKED))
    return;
  list.uses_process_state = true;
  for (byte_range each : *bytes)
    add_range (list, region, each);
}

__attribute__ ((noinline)) void
add_object (region_list &list, const starpu_gcc_region &region,
            uintptr_t address, size_t width)
{
  switch (region.shape)
    {
    case STARPU_GCC_ANYWHERE:
      return add_all_memory (list, region);
    case STARPU_GCC_HEAP_BLOCK:
      if (std::optional<byte_range> block
          = heap_block_at (pointer_to (address), width != 0))
        return add_range (list, region, *block);
      return add_all_memory (list, region);
    case STARPU_GCC_C_STRING:
      return add_c_string (list, region, address, width);
    case STARPU_GCC_TEXT:
      return add_text (list, region, address);
    case STARPU_GCC_HIDDEN_STATE:
      if (address == STARPU_GCC_STATE_COUNT + STDERR_FILENO)
        return;
      list.uses_process_state |= address != STARPU_GCC_FILES;
      return add_range (list, region, hidden_state (address));
    default:
      if (width == 0)
        address = byte_range::of (address == 0 ? stdin : stdout, 0).begin;
      return add_stream (list, region, address);
    }
}

template <typename T>
int64_t
load (const void *from)
{
  T value;
  memcpy (&value, from, sizeof value);
  return static_cast<int64_t> (value);
}

}

void
list_regions (region_list &found, const starpu_gcc_task &task, void *packed,
              bool is_wide)
{
  found.keeps_objects_apart = state.ranks.is_active && !own_thread.innermost;
  /* What ranks agree on must not depend on timing.  */
  found.may_wait = is_wide || !task.wide_footprint || found.keeps_objects_apart;
  found.clear ();
  (found.may_wait && task.wide_footprint
       ? task.wide_footprint
       : task.narrow_footprint) (&found, packed);
  if (found.unread && !found.may_wait)
    list_regions (found, task, packed, true);
}

}

using namespace starpu_gcc;

void
starpu_gcc_use (void *list, const starpu_gcc_region *region, int64_t address,
                int64_t width)
{
  auto &found = *static_cast<region_list *> (list);
  /* Ignore a small region at a null pointer, such as an empty vector's
     elements.  Otherwise all empty vectors would conflict with each other.  */
  if (region->shape == STARPU_GCC_BYTES
      && static_cast<uintptr_t> (address) < page_size
      && width < static_cast<int64_t> (page_size))
    found.limit = all_addresses;
  else if (region->shape == STARPU_GCC_BYTES)
    found.add (*region, address, width);
  else if (!found.unread)
    add_object (found, *region, address, width);
}

void
starpu_gcc_use_rows (void *list, const starpu_gcc_region *region,
                     int64_t address, int64_t width,
                     const starpu_gcc_dimension *dimensions, int count)
{
  static_cast<region_list *> (list)->add_rows (*region, address, width,
                                               dimensions, count);
}

void
starpu_gcc_confine (void *list, int64_t address, int64_t size)
{
  static_cast<region_list *> (list)->limit
      = byte_range::of (pointer_to (address), std::max<int64_t> (size, 0));
}

int64_t
starpu_gcc_peek (void *list, const starpu_gcc_region *region, int64_t address,
                 int size, int is_sure)
{
  auto &found = *static_cast<region_list *> (list);
  byte_range bytes = byte_range::of (pointer_to (address), size);
  if (!prepare_read (found, *region, bytes, is_sure))
    return 0;
  found.watch (*region, bytes);
  const void *from = bytes.pointer ();
  return size == 8   ? load<uint64_t> (from)
         : size == 4 ? load<uint32_t> (from)
         : size == 2 ? load<uint16_t> (from)
                     : load<uint8_t> (from);
}

void
starpu_gcc_watch (void *list, const starpu_gcc_region *region, int64_t address)
{
  static_cast<region_list *> (list)->watch (
      *region, byte_range::of (pointer_to (address), sizeof (void *)));
}
