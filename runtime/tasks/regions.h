/* The regions that a task's lister reports for one call.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_TASKS_REGIONS_H
#define STARPU_GCC_RUNTIME_TASKS_REGIONS_H

#include "base/byte-range.h"

namespace starpu_gcc
{

class region_list
{
public:
  void
  clear ()
  {
    found.clear ();
    m_watched.clear ();
    unread = nullptr;
    uses_process_state = false;
    readable_page = 0;
  }

  /* These are as starpu_gcc_use and starpu_gcc_use_rows.  */
  void add (const starpu_gcc_region &region, uintptr_t address, int64_t width);
  void add_rows (const starpu_gcc_region &region, uintptr_t address,
                 int64_t width, const starpu_gcc_dimension *dimensions,
                 int count);

  /* The footprint depends on the value of BYTES, which REGION describes.  */
  void watch (const starpu_gcc_region &region, byte_range bytes);

  /* Return a watched region that one of ACCESSES may write, or null.  Such a
     write would invalidate the footprint.  */
  const starpu_gcc_region *
  find_outdated (const access_list &accesses)
  {
    return m_watched.empty () ? nullptr : search_watched (accesses);
  }

  /* The accesses reported so far.  One with unknown bounds covers all
     addresses.  */
  access_list found;
  /* What the next region is confined to.  */
  byte_range limit = all_addresses;
  /* Whether the lister may wait for a value's writers.  */
  bool may_wait = false;
  /* A value that the lister could not read, or null.  */
  const starpu_gcc_region *unread = nullptr;
  /* True if the list of accesses must not depend on where objects are in
     memory, so neighbours must not be merged.  Ranks need this in order to
     agree.  */
  bool keeps_objects_apart = false;
  /* Whether the call uses a stream, or the C library's hidden state.  */
  bool uses_process_state = false;
  /* The last page that was found to exist.  */
  uintptr_t readable_page = 0;

private:
  struct watched_bytes
  {
    byte_range range;
    const starpu_gcc_region *region;
  };

  const starpu_gcc_region *search_watched (const access_list &accesses);
  void add_access (byte_access added);
  void add_planes (const starpu_gcc_region &region, uintptr_t address,
                   size_t width, const starpu_gcc_dimension *first,
                   const starpu_gcc_dimension *last);
  bool extend (byte_access &last, const byte_access &added) const;

  std::vector<watched_bytes> m_watched;
};

}

#endif
