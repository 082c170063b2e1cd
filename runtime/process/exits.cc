/* Ending the program from where the usual wait for all tasks cannot be made.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "process/exits.h"

#include "process/entry.h"

#include <chrono>
#include <filesystem>
#include <fstream>
#include <starpu-gcc-abi.h>
#include <starpu.h>
#include <thread>

namespace starpu_gcc
{

namespace
{

using namespace std::chrono_literals;

/* Once no call has run for this long, a halting thread assumes that no earlier
   call can still run.  */
constexpr auto quiet_time = 20ms;
/* How long to wait for calls that come after the exit in program order.  The
   sequential program would not have made them, so they may never end.  */
constexpr auto patience = 2s;

/* The order of the deferred call that a thread runs, or 0.  A thread stores it
   and then reads last_order_to_run; a halting one does the reverse.  So either
   the call is dropped, or it is seen to run.  The slots form a list that only
   grows, and one whose thread has ended is taken again.  */
struct alignas (64) runner_slot
{
  std::atomic<uint64_t> order{ 0 };
  std::atomic<bool> is_taken{ true };
  runner_slot *next = nullptr;
};

std::atomic<runner_slot *> runner_slots;
thread_local runner_slot *own_slot;
thread_local bool is_halting_thread;

runner_slot *
take_slot ()
{
  for (runner_slot *each = runner_slots; each; each = each->next)
    if (!each->is_taken.exchange (true))
      return each;
  auto *added = new runner_slot;
  added->next = runner_slots;
  while (!runner_slots.compare_exchange_weak (added->next, added))
    ;
  return added;
}

/* Whether some thread runs a call of order LAST or lower.  */
bool
any_runs_up_to (uint64_t last)
{
  for (runner_slot *each = runner_slots; each; each = each->next)
    if (uint64_t order = each->order; order != 0 && order <= last)
      return true;
  return false;
}

/* Let the calls up to ORDER run, and wait until none does.  Of several threads
   that exit, only the one that is earliest in the program returns.  */
void
halt_after (uint64_t order)
{
  is_halting_thread = true;
  if (own_slot)
    own_slot->order = 0;
  for (uint64_t last = last_order_to_run;
       last > order && !last_order_to_run.compare_exchange_weak (last, order);)
    ;
  if (order > 0)
    before_halting ();
  auto start = std::chrono::steady_clock::now ();
  for (auto now = start, busy = start; now - busy < quiet_time;
       now = std::chrono::steady_clock::now ())
    {
      if (any_runs_up_to (now - start < patience ? UINT64_MAX
                                                 : order - (order > 0)))
        busy = now;
      std::this_thread::sleep_for (100us);
    }
  /* The nested calls of one task share its order, so several exiting threads
     may tie.  Only one of them may return.  */
  static std::atomic<bool> has_one_returned;
  while (last_order_to_run < order || has_one_returned.exchange (true))
    pause ();
  follow_for_sanitizer ();
}

/* Detects a call of exit.  That destroys the calling thread's thread-local
   objects before anything else, so this destructor runs first.  */
struct exit_watch
{
  ~exit_watch ()
  {
    /* A call that runs in its caller comes after all the deferred ones.  */
    if (own_thread.innermost)
      halt_after (running_call_mark::own_order ());
    else if (own_thread.depth > 0)
      halt_after (0);
    else if (own_slot)
      std::exchange (own_slot, nullptr)->is_taken = false;
  }
};

/* The value of FIELD in the kernel's account of a thread, which is in FOLDER.
 */
std::string
thread_status (const std::filesystem::path &folder, const std::string &field)
{
  std::ifstream status (folder / "status");
  for (std::string line; std::getline (status, line);)
    if (line.rfind (field + ":\t", 0) == 0)
      return line.substr (field.size () + 2);
  return "";
}

/* True if only the runtime's threads remain.  They, and the threads that they
   or a driver started, are recognised by having the calling thread's signal
   mask.  */
bool
has_only_our_threads (biased_mutex &starting)
{
  /* A thread of the program also has that mask while it starts StarPU, so wait
     until none is doing so.  */
  std::lock_guard<biased_mutex> guard (starting);
  std::string ours = thread_status ("/proc/thread-self", "SigBlk");
  std::error_code error;
  for (std::filesystem::directory_iterator each ("/proc/self/task", error), end;
       !error && each != end; each.increment (error))
    if (thread_status (*each, "SigBlk") != ours
        && thread_status (*each, "State").rfind ('Z', 0) != 0)
      return false;
  return !error;
}

}

void
watch_for_exit ()
{

  thread_local exit_watch watch;
}

bool
inside_task ()
{
  return own_thread.innermost || is_halting_thread
         || all_run_in_order.load (std::memory_order_relaxed)
         || (starpu_is_initialized ()
             && (starpu_worker_get_id () >= 0 || starpu_task_get_current ()));
}

running_call_mark::running_call_mark (uint64_t order) : m_order (order)
{
  if (!own_slot)
    {
      own_slot = take_slot ();
      watch_for_exit ();
    }
  own_slot->order = order;
}

running_call_mark::~running_call_mark ()
{
  own_slot->order.store (0, std::memory_order_release);
}

bool
running_call_mark::may_run () const
{
  return m_order <= last_order_to_run;
}

uint64_t
running_call_mark::own_order ()
{
  return own_slot && own_slot->order != 0 ? own_slot->order.load ()
                                          : UINT64_MAX - 1;
}

/* The waiting call must not count as running: it may be waiting for the very
   call that exits, which would then wait for it in turn.  */
running_call_mark::pause::pause ()
    : m_order (own_slot && last_order_to_run <= own_order ()
                   ? own_slot->order.exchange (0)
                   : 0)
{
}

running_call_mark::pause::~pause ()
{
  if (m_order != 0)
    own_slot->order = m_order;
}

sigset_t
asynchronous_signals ()
{
  sigset_t signals;
  sigfillset (&signals);
  for (int own : { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT,
                   SIGPIPE, SIGXFSZ, SIGPROF })
    sigdelset (&signals, own);
  return signals;
}

bool
has_worker_signal_mask ()
{
  sigset_t ours = asynchronous_signals ();
  sigset_t own;
  pthread_sigmask (SIG_BLOCK, nullptr, &own);
  for (int number = 1; number <= SIGSYS; number++)
    if (number != SIGKILL && number != SIGSTOP
        && sigismember (&own, number) != sigismember (&ours, number))
      return false;
  return true;
}

void
exit_after_last_thread (biased_mutex &starting)
{
  sigset_t blocked = asynchronous_signals ();
  sigset_t before;
  pthread_sigmask (SIG_SETMASK, &blocked, &before);
  std::thread ([&starting] {
    /* A list of threads may miss one that starts while another ends.  */
    for (int in_a_row = 0; in_a_row < 2; std::this_thread::sleep_for (10ms))
      in_a_row = has_only_our_threads (starting) ? in_a_row + 1 : 0;
    /* A task that is calling exit has a status of its own.  */
    while (is_halted ())
      pause ();
    exit (EXIT_SUCCESS);
  }).detach ();
  pthread_sigmask (SIG_SETMASK, &before, nullptr);
}

}

void
starpu_gcc_admit_signals (int admits)
{
  using namespace starpu_gcc;
  /* A worker may get a task before it has ever entered the executor.  */
  if (starpu_worker_get_id () < 0)
    return;
  sigset_t blocked = admits ? program_signal_mask : asynchronous_signals ();
  pthread_sigmask (SIG_SETMASK, &blocked, nullptr);
}
