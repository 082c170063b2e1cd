/* Things that use memory for a while: task calls, and acquires.
   SPDX-License-Identifier: LGPL-2.1-or-later

   StarPU orders them.  We follow them as well, to wait for some and not all,
   and to see that a wait would never end.  Everything here needs the runtime's
   lock, except finishing and asking whether something has finished.  */

#ifndef STARPU_GCC_RUNTIME_ACTIVITY_H
#define STARPU_GCC_RUNTIME_ACTIVITY_H

#include "error.h"
#include "lease-mutex.h"

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

namespace starpu_gcc
{

/* Guards all the state that host threads share.  Workers never take it.  */
inline lease_mutex runtime_mutex;
using runtime_lock = std::unique_lock<lease_mutex>;

inline runtime_lock
lock_runtime ()
{
  return runtime_lock (runtime_mutex);
}

class activity;
struct host_thread;

/* Names one use of an activity.  Activities are reused and never freed, so a
   ticket needs no reference count and stays valid for good.  */
struct ticket
{
  activity *subject;
  uint64_t serial;

  bool finished () const;

  bool
  operator== (const ticket &other) const
  {
    return serial == other.serial;
  }
};

class activity
{
public:
  activity () = default;
  activity (const activity &) = delete;
  activity &operator= (const activity &) = delete;
  virtual ~activity () = default;

  /* Begin a new use, asked for at WHERE.  */
  void start (site where);

  /* End it, from any thread.  The activity may be reused at once.  */
  void finish ();

  /* Note that this cannot start before EARLIER ends.  */
  void follow (ticket earlier);

  ticket
  current ()
  {
    return { this, m_serial };
  }

  site origin{};

  /* The acquires that must be released before this can end.  */
  std::vector<ticket> blockers;

  /* For an acquire, the thread that made it.  */
  host_thread *holder = nullptr;

protected:
  /* Take back a finished activity.  */
  virtual void recycle () = 0;

private:
  friend struct ticket;
  friend class activity_list;

  uint64_t m_serial = 0;
  size_t m_bytes = 0;
  std::atomic<uint64_t> m_finished_serial{ 0 };
  std::atomic<int> m_watchers{ 0 };
  activity *m_older = nullptr;
  activity *m_newer = nullptr;
  activity *m_next_finished = nullptr;
};

inline bool
ticket::finished () const
{
  return subject->m_finished_serial.load () >= serial;
}

/* Let finished activities be reused.  */
void recycle_activities ();

/* A base for a kind of activity, T, which keeps its spare objects.  */
template <typename T> class pooled_activity : public activity
{
public:
  static T &
  create (site where)
  {
    if (spares ().empty ())
      recycle_activities ();
    T *result;
    if (spares ().empty ())
      result = new T;
    else
      {
        result = spares ().back ();
        spares ().pop_back ();
      }
    result->start (where);
    return *result;
  }

private:
  static std::vector<T *> &
  spares ()
  {
    static auto &list = *new std::vector<T *>;
    return list;
  }

  void
  recycle () override
  {
    spares ().push_back (static_cast<T *> (this));
  }
};

/* Make HOLD an acquire by this thread.  */
void begin_hold (activity &hold);
void end_hold (activity &hold);
bool held_by_this_thread (const activity &hold);

/* Whether any acquire is in force.  */
bool any_hold ();

/* How many activities are unfinished, acquires included.  */
size_t pending_count ();

/* The memory that they take is counted.  This adds BYTES to the newest.  */
void charge (size_t bytes);
size_t pending_bytes ();

/* Stop counting that of those which wait for a `release'.  */
void discharge_blocked ();

/* Every unfinished activity other than an acquire, oldest first.  */
std::vector<ticket> unfinished_work ();

/* Whether only another thread can still make TICKET finish.  */
bool is_blocked (ticket awaited);

/* With no lock: wait for AWAITED, but for a few milliseconds at most.  The
   result is whether it has finished.  */
bool await_briefly (ticket awaited);

/* Wait until all of AWAITED have finished, with LOCK released meanwhile.  If
   that would be for ever, report that WHAT, at WHERE, is stuck.  */
void await (runtime_lock &lock, const std::vector<ticket> &awaited, site where,
            const char *what);

}

#endif
