/* The CPU time that a process's control groups grant it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "process/quota.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

namespace starpu_gcc
{

namespace
{

/* The cores' worth of time that the control group in FOLDER grants.  */
double
quota_in (const std::filesystem::path &folder)
{
  double quota = 0;
  double period = 0;
  /* Version 2 has one file, which says "max" for no limit.  Version 1 has two,
     and says -1.  */
  if (!(std::ifstream (folder / "cpu.max") >> quota >> period))
    {
      std::ifstream (folder / "cpu.cfs_quota_us") >> quota;
      std::ifstream (folder / "cpu.cfs_period_us") >> period;
    }
  return quota > 0 && period > 0 ? quota / period : HUGE_VAL;
}

}

double
cpu_quota (const std::string &root)
{
  double least = HUGE_VAL;
  std::ifstream groups (root + "/proc/self/cgroup");
  /* Each line is NUMBER:CONTROLLERS:PATH, and version 2 names no controller. */
  for (std::string number, controllers, path;
       std::getline (groups, number, ':')
       && std::getline (groups, controllers, ':')
       && std::getline (groups, path);)
    {
      if (!controllers.empty ()
          && ("," + controllers + ",").find (",cpu,") == std::string::npos)
        continue;
      std::filesystem::path folder = root + "/sys/fs/cgroup/" += controllers;
      for (const std::filesystem::path &step : std::filesystem::path (path))
        least = std::min (least, quota_in (folder /= step.relative_path ()));
    }
  return least;
}

}
