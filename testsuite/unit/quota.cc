/* Reading a CPU quota from both versions of control groups.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "process/quota.h"

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <map>

namespace
{

/* The quota on a machine that has only FILES, given by path and text.  */
double
quota_with (const std::map<std::string, std::string> &files)
{
  std::string root = testing::TempDir () + "quota-XXXXXX";
  EXPECT_NE (mkdtemp (root.data ()), nullptr);
  for (const auto &[name, text] : files)
    {
      std::filesystem::path path = root + name;
      std::filesystem::create_directories (path.parent_path ());
      std::ofstream (path) << text;
    }
  double quota = starpu_gcc::cpu_quota (root);
  std::filesystem::remove_all (root);
  return quota;
}

TEST (quota, none)
{
  EXPECT_EQ (quota_with ({}), HUGE_VAL);
  EXPECT_EQ (quota_with ({ { "/proc/self/cgroup", "0::/\n" },
                           { "/sys/fs/cgroup/cpu.max", "max 100000\n" } }),
             HUGE_VAL);
}

TEST (quota, least_of_the_enclosing_groups)
{
  EXPECT_EQ (
      quota_with ({ { "/proc/self/cgroup", "0::/a/b\n" },
                    { "/sys/fs/cgroup/a/cpu.max", "150000 100000\n" },
                    { "/sys/fs/cgroup/a/b/cpu.max", "400000 100000\n" } }),
      1.5);
}

TEST (quota, version_1)
{
  std::string group = "/sys/fs/cgroup/cpu,cpuacct";
  EXPECT_EQ (quota_with ({ { "/proc/self/cgroup",
                             "5:cpuset:/other\n4:cpu,cpuacct:/job\n" },
                           { group + "/cpu.cfs_quota_us", "-1\n" },
                           { group + "/cpu.cfs_period_us", "100000\n" },
                           { group + "/job/cpu.cfs_quota_us", "150000\n" },
                           { group + "/job/cpu.cfs_period_us", "50000\n" } }),
             3);
}

}
