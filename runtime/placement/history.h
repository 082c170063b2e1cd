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

/* Of one implementation, on one kind of device, for calls of one size.  */
struct timing
{
  float microseconds = 0;
  /* Samples so far, as far as they matter.  A cold one includes a build.  */
  uint16_t warm = 0;
  uint16_t cold = 0;

  bool is_calibrated () const;

  /* How many more calls it should be given in order to become so.  */
  int trials_wanted () const;

  void add (float sample, bool is_cold);
};

/* The calls of a task that are about one size.  */
struct size_history
{
  struct entry
  {
    timing measured;
    /* What the task's file has.  */
    timing kept;
    /* Calls that are running it now.  */
    int running = 0;
  };

  std::mutex mutex;
  /* By device, and place in the codelet.  */
  std::map<std::pair<uint64_t, unsigned>, entry> entries;
  /* By device: calls that were sent there as trials, and have not ended.  */
  std::map<uint64_t, int> trials;
};

/* What a call's extents and loop sizes come to.  */
class size_key
{
public:
  void add_extent (uint64_t bytes);
  void add_loop_size (uint64_t magnitude);

  /* Each number, to half an octave.  */
  uint64_t fine () const;
  /* The octave of the total bytes times the loop sizes.  */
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
  /* Choose the folder, before the program can change its own or its variables.
     If we start AFRESH, no file is read.  */
  void locate_files (bool afresh);

  /* The result lasts as long as the process.  */
  size_history &find (uint64_t task, const size_key &size);

  /* Write what has been learnt.  No call is running.  */
  void save ();

  /* What a file is an array of.  */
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
