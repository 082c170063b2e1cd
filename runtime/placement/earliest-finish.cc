/* A StarPU policy that sends each call where it will finish first.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "placement/earliest-finish.h"

#include "placement/placement.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

namespace starpu_gcc
{

namespace
{

/* Workers that would add less than this to the rate of a task's calls get
   none.  They may well share cores or memory with the fast ones.  */
constexpr double least_useful_share = 1.0 / 16;

bool
can_run_on (int worker, starpu_task *task)
{
  const placed_call *subject = task->cl && task->cl->model == &history_model ()
                                   ? placed_call::from (task->cl_arg)
                                   : nullptr;
  return !(subject && subject->places.has_unfit (worker))
         && starpu_worker_can_execute_task_first_impl (worker, task, nullptr);
}

/* How long the inputs of TASK would take to reach WORKER.  StarPU's own
   estimate has every GPU use the bus at once, in both directions.  */
double
transfer_time (starpu_task &task, int worker)
{
  unsigned target = starpu_worker_get_memory_node (worker);
  double total = 0;
  for (unsigned i = 0; i < STARPU_TASK_GET_NBUFFERS (&task); i++)
    {
      starpu_data_handle_t handle = STARPU_TASK_GET_HANDLE (&task, i);
      if (!(STARPU_TASK_GET_MODE (&task, i) & STARPU_R)
          || starpu_data_is_on_node (handle, target))
        continue;
      auto size = static_cast<double> (starpu_data_get_size (handle));
      double least = INFINITY;
      for (unsigned source = 0; source < starpu_memory_nodes_get_count ();
           source++)
        if (starpu_data_is_on_node (handle, source))
          least = std::fmin (
              least, starpu_transfer_latency (source, target)
                         + size / starpu_transfer_bandwidth (source, target));
      total += std::isfinite (least) ? least : 0;
    }
  return total;
}

/* Ready tasks, by priority and then by age.  */
class ready_queue
{
public:
  void
  add (starpu_task *task)
  {
    m_tasks.emplace (task->priority, task);
    m_size = m_tasks.size ();
  }

  /* This is the only member that may be called without the scheduler's
     lock.  */
  bool
  empty () const
  {
    return m_size.load (std::memory_order_relaxed) == 0;
  }

  /* The first that WORKER can run, or null.  */
  starpu_task *
  first_for (int worker)
  {
    m_found = std::find_if (m_tasks.begin (), m_tasks.end (), [=] (auto &each) {
      return can_run_on (worker, each.second);
    });
    return m_found == m_tasks.end () ? nullptr : m_found->second;
  }

  /* The one that would be taken last, or null.  */
  starpu_task *
  last ()
  {
    return m_tasks.empty () ? nullptr
                            : (m_found = std::prev (m_tasks.end ()))->second;
  }

  void
  remove_found ()
  {
    m_tasks.erase (m_found);
    m_size = m_tasks.size ();
  }

private:
  std::multimap<int, starpu_task *, std::greater<>> m_tasks;
  decltype (m_tasks)::iterator m_found;
  std::atomic<size_t> m_size{ 0 };
};

/* A device's worker, or all the CPU workers.  Times are in microseconds.  */
struct lane
{
  std::vector<int> workers;
  ready_queue ready;
  double queued_time = 0;
};

struct lane_worker
{
  lane *home = nullptr;
  int unfinished = 0;
  double free_at = 0;
};

/* A lane that can run a task.  */
struct lane_offer
{
  lane *place;
  int worker;
  double length = 0;
  double transfer = 0;
};

class lane_scheduler
{
public:
  void
  add_worker (int id)
  {
    std::lock_guard<std::mutex> guard (m_mutex);
    lane *&home = m_workers[id].home;
    if (!home)
      home = starpu_worker_get_type (id) == STARPU_CPU_WORKER
                 ? m_cpus
                 : &m_lanes.emplace_back ();
    if (!std::count (home->workers.begin (), home->workers.end (), id))
      home->workers.push_back (id);
  }

  void
  remove_worker (int id)
  {
    std::lock_guard<std::mutex> guard (m_mutex);
    lane *home = m_workers[id].home;
    if (!home)
      return;
    std::vector<int> &workers = home->workers;
    workers.erase (std::remove (workers.begin (), workers.end (), id),
                   workers.end ());
    while (starpu_task *task
           = workers.empty () ? home->ready.first_for (id) : nullptr)
      {
        take (*home, *task);
        m_undecided.add (task);
      }
  }

  void
  push (starpu_task &task)
  {
    std::unique_lock<std::mutex> lock (m_mutex);
    const lane_offer *chosen = choose_lane (task);
    lane *place = chosen ? commit (*chosen, task) : nullptr;
    if (place && starpu_get_prefetch_flag ())
      {
        int worker = chosen->worker;
        lock.unlock ();
        starpu_prefetch_task_input_for (&task, worker);
        lock.lock ();
      }
    starpu_push_task_end (&task);
    (place && !place->workers.empty () ? place->ready : m_undecided)
        .add (&task);
  }

  starpu_task *
  pop (int id)
  {
    lane_worker &worker = m_workers[id];
    bool is_cpu = worker.home == m_cpus;
    if (!worker.home)
      return nullptr;
    /* Take the lock only if there may be a task, so that idle workers do not
       contend with busy ones.  */
    std::unique_lock<std::mutex> guard (m_mutex, std::defer_lock);
    if (!worker.home->ready.empty () || !m_undecided.empty ())
      guard.lock ();
    else if (is_cpu && m_tasks_in_lanes > 0 && guard.try_lock ())
      relieve_devices (id);
    else
      return nullptr;
    starpu_task *undecided;
    while ((undecided = m_undecided.first_for (id)))
      {
        const lane_offer *chosen = choose_lane (*undecided);
        if (!chosen)
          break;
        m_undecided.remove_found ();
        commit (*chosen, *undecided)->ready.add (undecided);
      }

    /* A CPU leaves such a call in the queue until the GPU's time for it is
       known.  */
    if (const placed_call *subject
        = undecided && is_cpu ? modelled_call (*undecided) : nullptr;
        subject && is_for_gpu_first (*subject, id))
      undecided = nullptr;

    starpu_task *task = worker.home->ready.first_for (id);
    if (undecided && (!task || undecided->priority > task->priority))
      {
        m_undecided.remove_found ();
        task = undecided;
        task->predicted = 0;
      }
    else if (task)
      take (*worker.home, *task);
    else
      return nullptr;
    worker.unfinished++;
    worker.free_at
        = std::max (worker.free_at, starpu_timing_now ()) + task->predicted;
    return task;
  }

  void
  note_end (int id)
  {
    std::lock_guard<std::mutex> guard (m_mutex);
    lane_worker &worker = m_workers[id];
    /* A task may have been given to the worker by name, and not through us.  */
    worker.unfinished = std::max (worker.unfinished - 1, 0);
    if (worker.unfinished == 0)
      worker.free_at = 0;
  }

private:
  lane *
  commit (const lane_offer &offer, starpu_task &task)
  {
    m_tasks_in_lanes++;
    task.predicted = std::isnan (offer.length) ? 0 : offer.length;
    offer.place->queued_time += task.predicted;
    return offer.place;
  }

  /* Remove TASK, which has just been found in PLACE.  */
  void
  take (lane &place, const starpu_task &task)
  {
    m_tasks_in_lanes--;
    place.ready.remove_found ();
    place.queued_time = std::max (place.queued_time - task.predicted, 0.0);
  }

  /* A device may be slower than its history says, which leaves out the driver's
     time.  So an idle CPU WORKER takes a task that it would end sooner.  */
  void
  relieve_devices (int worker)
  {
    for (lane &device : m_lanes)
      {
        starpu_task *task = device.ready.last ();
        placed_call *subject = task ? modelled_call (*task) : nullptr;
        if (!subject || !can_run_on (worker, task))
          continue;
        lane_offer offer{ m_cpus, worker,
                          expected_microseconds (*subject, worker) };
        double transfer = transfer_time (*task, worker);
        if (offer.length * least_useful_share <= task->predicted
            && offer.length + transfer
                   < delay_in (device, starpu_timing_now ()))
          {
            take (device, *task);
            return commit (offer, *task)->ready.add (task);
          }
      }
  }

  /* How long a new task would wait in PLACE.  */
  double
  delay_in (const lane &place, double now) const
  {
    double total = place.queued_time;
    for (int id : place.workers)
      {
        if (m_workers[id].unfinished == 0 && place.ready.empty ())
          return 0;
        total += std::max (m_workers[id].free_at - now, 0.0);
      }
    return total / static_cast<double> (place.workers.size ());
  }

  /* Where TASK should go, or null if the first free worker should have it.  */
  const lane_offer *
  choose_lane (starpu_task &task)
  {
    placed_call *subject = modelled_call (task);
    m_offers.clear ();
    for (lane &each : m_lanes)
      for (int id : each.workers)
        if (can_run_on (id, &task))
          {
            m_offers.push_back (
                { &each, id,
                  subject ? expected_microseconds (*subject, id) : NAN });
            break;
          }
    if (m_offers.size () == 1)
      return m_offers.data ();
    if (!subject || m_offers.empty ())
      return nullptr;

    /* The CPUs' offer is first in the list, if they can run the task.  */
    lane_offer &first = m_offers.front ();
    bool is_guess
        = first.place == m_cpus && is_for_gpu_first (*subject, first.worker);
    if (is_guess)
      first.length = subject->least_cpu_time;
    bool is_known = true;
    for (const lane_offer &offer : m_offers)
      if (std::isnan (offer.length))
        {
          if (reserve_trial (*subject, offer.worker))
            return &offer;
          is_known = false;
        }
    if (!is_known)
      return nullptr;
    const lane_offer *best = earliest_offer (task);
    if (!is_guess || best != &first || reserve_trial (*subject, first.worker))
      return best;
    /* Enough calls are already finding out how long the CPUs take.  */
    return nullptr;
  }

  /* True if SUBJECT should be tried on a GPU before the CPUs, which have not
     been timed for it.  WORKER is any CPU worker.  */
  static bool
  is_for_gpu_first (const placed_call &subject, int worker)
  {
    return subject.least_cpu_time > 0 && subject.places.targets != STARPU_CPU
           && std::isnan (expected_microseconds (subject, worker));
  }

  const lane_offer *
  earliest_offer (starpu_task &task)
  {
    double least = INFINITY;
    for (lane_offer &offer : m_offers)
      {
        offer.transfer = transfer_time (task, offer.worker);
        least = std::min (least, offer.length + offer.transfer);
      }

    double now = starpu_timing_now ();
    const lane_offer *best = nullptr;
    double earliest = INFINITY;
    for (const lane_offer &offer : m_offers)
      {
        auto width = static_cast<double> (offer.place->workers.size ());
        double finish
            = delay_in (*offer.place, now) + offer.transfer + offer.length;
        if (offer.length * least_useful_share <= least * width
            && finish < earliest)
          std::tie (best, earliest) = std::pair (&offer, finish);
      }
    return best;
  }

  std::mutex m_mutex;
  std::deque<lane> m_lanes = std::deque<lane> (1);
  lane *const m_cpus = &m_lanes.front ();
  lane_worker m_workers[STARPU_NMAXWORKERS];
  ready_queue m_undecided;
  std::atomic<size_t> m_tasks_in_lanes{ 0 };
  std::vector<lane_offer> m_offers;
};

lane_scheduler *lanes;

/* A context has a copy of its policy, which this may replace.  */
void
start_policy (unsigned context)
{
  if (context == 0)
    {
      lanes = new lane_scheduler;
      if (!starpu_sched_ctx_min_priority_is_set (context))
        starpu_sched_ctx_set_min_priority (context, INT32_MIN);
      if (!starpu_sched_ctx_max_priority_is_set (context))
        starpu_sched_ctx_set_max_priority (context, INT32_MAX);
      return;
    }
  starpu_sched_policy **usual = starpu_sched_get_predefined_policies ();
  while (usual[1] && strcmp ((*usual)->policy_name, "lws") != 0)
    usual++;
  *starpu_sched_ctx_get_sched_policy (context) = **usual;
  (*usual)->init_sched (context);
}

starpu_task *
pop_from_lane (unsigned)
{
  int worker = starpu_worker_get_id ();
  starpu_task *task = lanes->pop (worker);
  if (unsigned index = 0; task)
    {
      starpu_worker_can_execute_task_first_impl (worker, task, &index);
      starpu_task_set_implementation (task, index);
      choose_implementation (*task);
    }
  return task;
}

}

starpu_sched_policy &
earliest_finish_policy ()
{
  static starpu_sched_policy policy;
  policy.policy_name = earliest_finish_name;
  policy.policy_description = "starpu-gcc's histories, and transfer times";
  policy.init_sched = start_policy;
  policy.deinit_sched = [] (unsigned) { delete lanes; };
  policy.add_workers = [] (unsigned context, int *workers, unsigned count) {
    for (unsigned i = 0; i < count; i++)
      {
        lanes->add_worker (workers[i]);
        starpu_sched_ctx_worker_shares_tasks_lists (workers[i],
                                                    static_cast<int> (context));
      }
  };
  policy.remove_workers = [] (unsigned, int *workers, unsigned count) {
    for (unsigned i = 0; i < count; i++)
      lanes->remove_worker (workers[i]);
  };
  policy.push_task = [] (starpu_task *task) {
    lanes->push (*task);

    return 0;
  };
  policy.pop_task = pop_from_lane;
  policy.post_exec_hook = [] (starpu_task *, unsigned) {
    if (int worker = starpu_worker_get_id (); worker >= 0)
      lanes->note_end (worker);
  };
#if STARPU_MAJOR_VERSION > 1 || STARPU_MINOR_VERSION >= 4
  policy.prefetches = 1;
#endif
  return policy;
}

}
