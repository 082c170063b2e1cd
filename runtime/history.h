/* How long each implementation of a task has taken, by the size of the call.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_HISTORY_H
#define STARPU_GCC_RUNTIME_HISTORY_H

#include <cstdint>
#include <map>
#include <mutex>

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

/* These two need the runtime's lock.  A result lasts as long as the process.
   A task's file is read at its first use, unless we start AFRESH.  */
size_history &history_of (uint64_t task, const size_key &size, bool afresh);

/* Write what has been learnt.  No call is running.  */
void save_histories (bool afresh);

}

#endif
