/* Where StarPU keeps its measurements of the machine.
   SPDX-License-Identifier: LGPL-2.1-or-later

   StarPU aborts if it cannot write them, and if it reads ones that are cut
   short.  */

#include "process/measurements.h"

#include "base/settings.h"

#include <algorithm>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

namespace starpu_gcc
{

namespace
{

namespace fs = std::filesystem;

/* More than the measurements of a large machine take.  */
constexpr off_t room_needed = 256 << 10;

/* Make FOLDER if need be, and tell whether we can write in it.  */
bool
make_writable (const fs::path &folder)
{
  std::error_code ignored;
  fs::create_directories (folder, ignored);
  return fs::is_directory (folder, ignored)
         && access (folder.c_str (), W_OK | X_OK) == 0;
}

/* Whether the disk, the user's quota and the process's limits leave room for
   measurements in FOLDER.  */
bool
has_room (const fs::path &folder)
{
  rlimit limit;
  if (getrlimit (RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < room_needed)
    return false;
  std::string name = folder / "trial-XXXXXX";
  int file = mkostemp (name.data (), O_CLOEXEC);
  if (file < 0)
    return false;
  unlink (name.c_str ());
  bool fits = posix_fallocate (file, 0, room_needed) == 0;
  close (file);
  return fits;
}

/* A folder of this user's own among the temporary files that SUITS, if there
   can be one.  */
fs::path
temporary_home (bool (*suits) (const fs::path &))
{
  for (const char *parent : { const_cast<const char *> (getenv ("TMPDIR")),
                              "/tmp", "/var/tmp", "/dev/shm" })
    {
      if (!parent)
        continue;
      fs::path folder
          = fs::path (parent) / ("starpu-gcc-" + std::to_string (geteuid ()));
      mkdir (folder.c_str (), S_IRWXU);
      struct stat status;
      if (lstat (folder.c_str (), &status) == 0 && S_ISDIR (status.st_mode)
          && status.st_uid == geteuid () && suits (folder))
        return folder;
    }
  return {};
}

/* StarPU's folder in the user's home, if it can be written.  */
fs::path
folder_in_home ()
{
  for (const char *name : { "XDG_CACHE_HOME", "STARPU_HOME", "HOME" })
    if (const char *home = getenv (name))
      {
        fs::path folder = fs::path (home) / ".starpu" / "sampling";
        return *home && make_writable (folder) ? folder : fs::path ();
      }
  return {};
}

/* Every file that StarPU has finished ends with a newline.  */
bool
is_whole (const fs::path &path)
{
  std::ifstream file (path);
  return file.seekg (-1, std::ios::end) && file.get () == '\n';
}

}

std::string
measurement_folder ()
{
  if (const char *chosen = getenv ("STARPU_PERF_MODEL_DIR"))
    return chosen;
  fs::path folder = folder_in_home ();
  return folder.empty () ? temporary_home (make_writable) : folder;
}

std::string
choose_measurement_folder (default_variables &defaults, site where)
{
  if (const char *chosen = getenv ("STARPU_PERF_MODEL_DIR"))
    {
      if (!make_writable (chosen))
        fatal (where,
               "STARPU_PERF_MODEL_DIR names '%s', which cannot be written; "
               "unset it or name another folder",
               chosen);
      return has_room (chosen) ? chosen : "";
    }

  if (fs::path folder = folder_in_home ();
      !folder.empty () && has_room (folder))
    return folder;

  fs::path home = temporary_home (has_room);
  if (!home.empty ())
    {
      defaults.set ("STARPU_PERF_MODEL_DIR", home);
      /* PoCL offers no device if it cannot write its cache.  */
      defaults.set ("POCL_CACHE_DIR", home / "pocl");
    }
  return home;
}

measurements_lock::measurements_lock (const std::string &folder,
                                      const std::string &host)
    : m_folder (open (folder.c_str (), O_RDONLY | O_CLOEXEC))
{
  std::vector<fs::path> files;
  for (const char *kind : { ".config", ".affinity", ".bandwidth", ".latency" })
    files.push_back (fs::path (folder) / "bus" / (host + kind));
  auto are_whole
      = [&] { return std::all_of (files.begin (), files.end (), is_whole); };

  flock (m_folder, LOCK_SH);
  if (are_whole () && !value_of ("STARPU_BUS_CALIBRATE"))
    return;
  flock (m_folder, LOCK_EX);
  std::error_code ignored;
  if (!are_whole ())
    for (const fs::path &each : files)
      fs::remove (each, ignored);
}

measurements_lock::~measurements_lock () { close (m_folder); }

}
