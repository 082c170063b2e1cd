/* Keeping tasks' histories from one run to the next.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/hashing.h"
#include "base/settings.h"
#include "placement/history.h"
#include "process/measurements.h"

#include <algorithm>
#include <cinttypes>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

namespace starpu_gcc
{

namespace
{

namespace fs = std::filesystem;
using kept_timing = history_store::kept_timing;

/* A file is an array of kept_timing, then a checksum that starts from this.  */
constexpr uint64_t history_format = 1;
static_assert (sizeof (kept_timing) == 32, "padding would spoil the checksum");

constexpr size_t largest_history_file = 1 << 20;
/* A limit on the number of files, since each edit of a task leaves an old one
   behind.  */
constexpr size_t most_history_files = 1024;

uint64_t
checksum_of (const std::vector<kept_timing> &timings)
{
  return hash_text (history_format,
                    { reinterpret_cast<const char *> (timings.data ()),
                      timings.size () * sizeof (kept_timing) });
}

void
remove_oldest_files (const fs::path &folder)
{
  std::error_code error;
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  for (fs::directory_iterator each (folder, error), end; !error && each != end;
       each.increment (error))
    files.emplace_back (each->last_write_time (ignored), each->path ());
  if (files.size () <= most_history_files)
    return;
  std::sort (files.begin (), files.end ());
  for (size_t i = 0; i < files.size () - most_history_files * 3 / 4; i++)
    fs::remove (files[i].second, ignored);
}

}

fs::path
history_store::file_of (uint64_t task) const
{
  char name[17];
  snprintf (name, sizeof name, "%016" PRIx64, hash_number (m_host_hash, task));
  return m_folder / name;
}

void
history_store::locate_files (bool afresh)
{
  m_starts_afresh = afresh;
  std::error_code ignored;
  fs::path parent = measurement_folder ();
  m_folder = parent.empty () ? parent
                             : fs::absolute (parent / "starpu-gcc", ignored);
  /* Include the host's name, as machines may share a home directory.
     STARPU_HOSTNAME overrides it, as it does for StarPU.  */

  const char *chosen = value_of ("STARPU_HOSTNAME");
  m_host_hash = hash_text (0, chosen ? chosen : host_name ());
}

std::vector<kept_timing>
history_store::read_file (uint64_t task) const
{
  if (m_folder.empty ())
    return {};
  int file = open (file_of (task).c_str (), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0)
    return {};
  struct stat status;
  size_t size = fstat (file, &status) == 0 ? status.st_size : 0;
  std::vector<kept_timing> timings (std::min (size, largest_history_file)
                                    / sizeof (kept_timing));
  auto bytes = static_cast<ssize_t> (timings.size () * sizeof (kept_timing));
  uint64_t checksum;
  if (read (file, timings.data (), bytes) != bytes
      || read (file, &checksum, sizeof checksum) != sizeof checksum
      || checksum != checksum_of (timings))
    timings.clear ();
  close (file);
  return timings;
}

void
history_store::write_file (uint64_t task,
                           const std::vector<kept_timing> &timings) const
{
  if (m_folder.empty ())
    return;
  std::error_code ignored;
  fs::create_directories (m_folder, ignored);
  fs::path path = file_of (task);
  if (!fs::exists (path, ignored))
    remove_oldest_files (m_folder);

  /* Readers see the old file or the new one, whole.  */
  std::string draft = path.string () + ".XXXXXX";
  int file = mkostemp (draft.data (), O_CLOEXEC);
  if (file < 0)
    return;
  auto bytes = static_cast<ssize_t> (timings.size () * sizeof (kept_timing));
  uint64_t checksum = checksum_of (timings);
  bool is_whole
      = write (file, timings.data (), bytes) == bytes
        && write (file, &checksum, sizeof checksum) == sizeof checksum;
  if (close (file) != 0 || !is_whole
      || rename (draft.c_str (), path.c_str ()) != 0)
    unlink (draft.c_str ());
}

}
