/* How long each implementation of a task has taken, by the size of the call.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_HISTORY_H
#define STARPU_GCC_RUNTIME_HISTORY_H

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <vector>

namespace starpu_gcc
{

/* The measured time of one implementation, on one kind of device, for calls of
   one size.  */
struct timing
{
  float microseconds = 0;
  /* The numbers of samples, counted until there are enough.  A cold sample
     includes the time to build a kernel.  */
  uint16_t warm = 0;
  uint16_t cold = 0;

  bool is_calibrated () const;

  /* How many more trial calls are needed to calibrate this timing.  */
  int trials_wanted () const;

  void add (float sample, bool is_cold);
};

/* The calls of a task that are about one size.  */
struct size_history
{
  struct entry
  {
    timing measured;
    /* The timing as the task's history file has it.  */
    timing kept;
    /* The number of calls that are running this implementation now.  */
    int running = 0;
  };

  std::mutex mutex;
  /* Keyed by device, and by the implementation's index in the codelet.  */
  std::map<std::pair<uint64_t, unsigned>, entry> entries;
  /* By device: calls that were sent there as trials, and have not ended.  */
  std::map<uint64_t, int> trials;
};

/* Reduces a call's extents and loop sizes to a key for its history.  */
class size_key
{
public:
  void add_extent (uint64_t bytes);
  void add_loop_size (uint64_t magnitude);

  /* A hash of all the numbers, each rounded to half a power of two.  */
  uint64_t fine () const;
  /* Roughly the base-2 logarithm of the total bytes times the loop sizes.  */
  uint64_t coarse () const;

private:
  uint64_t m_hash = 0;
  uint64_t m_bytes = 0;
  unsigned m_octaves = 0;
};

/* All tasks' histories, which are kept in files from one run to the next.  A
   history only saves time, so failure is silent: a file that is missing or
   damaged is empty, and one that cannot be written stays as it is.  */
class history_store
{
public:
  /* Choose the folder now, before the program can change its working directory
     or its environment.  If AFRESH is set, no file is read.  */
  void locate_files (bool afresh);

  /* The result lasts as long as the process.  */
  size_history &find (uint64_t task, const size_key &size);

  /* Write what has been learnt.  No call is running.  */
  void save ();

  /* One record of a history file.  */
  struct kept_timing
  {
    uint64_t size;
    uint64_t device;
    uint64_t index;
    timing measured;
  };

private:
  using task_history = std::map<uint64_t, size_history>;

  static bool has_room_for (const task_history &history, uint64_t key);
  void merge_file (uint64_t task, task_history &history);
  std::filesystem::path file_of (uint64_t task) const;
  std::vector<kept_timing> read_file (uint64_t task) const;
  void write_file (uint64_t task,
                   const std::vector<kept_timing> &timings) const;

  std::map<uint64_t, task_history> m_histories;
  std::filesystem::path m_folder;
  uint64_t m_host_hash = 0;
  bool m_starts_afresh = false;
};

}

#endif
