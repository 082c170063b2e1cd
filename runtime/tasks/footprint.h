/* A call that is being made, and the bytes that it uses.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_TASKS_FOOTPRINT_H
#define STARPU_GCC_RUNTIME_TASKS_FOOTPRINT_H

#include <optional>

#include "tasks/arguments.h"
#include "tasks/regions.h"

namespace starpu_gcc
{

struct footprint
{
  const starpu_gcc_task *task = nullptr;
  void *packed = nullptr;
  site where{};
  /* What its lister has reported, if it has one.  */
  region_list regions;
  /* The caller's locals that are passed by address, and may be copied for the
     call.  A local's size serves as the extent if the parameter has none.  */
  std::vector<passed_local> locals;

  /* Lists the variables that only pending results can reach.  A use of all of
     memory leaves them out.  */
  std::function<void (std::vector<byte_range> &)> find_private;

  /* Whether a device may run it, and so needs each buffer's bytes apart.  */
  bool may_leave_host = false;

  /* The constants, the buffers that are neither null nor empty, and the
     regions.  */
  access_list accesses;
  /* The total size of the accesses, not counting a use of all of memory.  */
  size_t bytes = 0;
  bool has_reduction = false;
  /* Whether any access is a region that is used in place, and whether any is a
     part of a buffer.  */
  bool has_regions = false;
  bool has_parts = false;
  /* If the call uses all of memory, the name of the parameter or region that
     caused that, and the region if there is one.  Otherwise null.  */
  const char *unbounded = nullptr;
  const starpu_gcc_region *unbounded_region = nullptr;
  /* A buffer whose bytes a device cannot be given, or null.  */
  const starpu_gcc_parameter *unsized = nullptr;
  /* The size of each parameter's buffer, for calls that native code may
     run.  */
  std::vector<int64_t> native_sizes;

  /* Fill in ACCESSES and what follows, given the parameters' SIZES and what is
     REGISTERED.  This is the only reader of extents, and reports those that are
     wrong.  The result is false if the regions may not hold, and a wider lister
     should be tried.  */
  bool decode (const int64_t *sizes, const registration_map &registered);

  /* What to give native code as its sizes, or null if it may not run.  */
  const int64_t *
  sizes_for_native () const
  {
    return native_sizes.empty () ? nullptr : native_sizes.data ();
  }

  /* Make ACCESSES and PACKED as a hand-written implementation expects them on a
     device, which has stated rows with no gaps.  */
  static void pack_rows (const starpu_gcc_task &task, void *packed,
                         const std::vector<byte_access *> &accesses);

  /* Report a buffer that a device cannot be given, as it has no extent.  */
  [[noreturn]] void
  refuse_unsized (const starpu_gcc_parameter &parameter) const;

  /* Whether parameter INDEX has an extent or a registration.  */
  bool
  is_sized (int index) const
  {
    return std::count (m_unsized.begin (), m_unsized.end (), index) == 0;
  }

private:
  std::optional<byte_range> range_of (size_t index, const int64_t *sizes,
                                      const registration_map &registered) const;
  bool take_regions (const int64_t *sizes);
  bool decode_slowly (const int64_t *sizes, const registration_map &registered);
  void add_buffer (size_t index, const int64_t *sizes,
                   const registration_map &registered);
  void add_unsized (size_t index, int origin);
  void gather_parts (size_t index, size_t first, int origin, bool is_sized);
  void add_narrowed (size_t index, byte_range range,
                     const registration *registered);
  void check_regions (size_t index, byte_range extent) const;
  void add_all_memory (int mode, const char *cause,
                       const registration_map &registered);
  void check_reductions ();

  std::vector<int> m_unsized;
};

}

#endif
