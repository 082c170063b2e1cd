/* The tracer of a function that calls tasks, and what it has seen.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_CALLER_CHECKER_H
#define STARPU_GCC_PLUGIN_CHECKS_CALLER_CHECKER_H

#include "paths/tracer.h"

#include "checks/survey.h"

namespace starpu_gcc::paths
{

/* The memory of one argument, from the call until a wait.  */
struct hold
{
  /* When the call was made, which names its stretch of the path.  */
  int call;
  const task *holder;
  buffer_argument buffer;
  symbol base;
  bool writes;
  location_t location;
  std::vector<guard> guards;
  facts known;
  symbol newest_symbol;
  /* Whether the task has ended, but may have left its result elsewhere.  */
  bool outlives_wait = false;
};

struct registered_run : byte_run
{
  std::vector<guard> guards{};
};

/* The bytes that one place in a loop uses, from sample to sample.  */
struct sweep
{
  int loop = 0;
  int first_time = 0;
  byte_run first{};
  /* Whether those of the second sample came right after the first's.  */
  std::optional<bool> is_contiguous{};
};

/* The guards of SOME that OTHERS lack, but for loops' running at all.  */
inline std::vector<guard>
extra_guards (const std::vector<guard> &some, const std::vector<guard> &others)
{
  std::vector<guard> extra;
  for (const guard &each : some)
    if (!(each.enters_loop && (!each.sample || each.lower_bound))
        && !has_guard (others, each.holds))
      extra.push_back (each);
  return extra;
}

class caller_checker : public tracer
{
public:
  explicit caller_checker (survey &file) : tracer (file.tasks), m_file (file) {}

private:
  /* callers.cc */
  void on_entry (const std::vector<formula> &) override;
  void on_life_begins (symbol object) override;
  void on_unseen_code () override;
  void on_call (tree function) override;
  void on_cleanup () override;
  void forget_registrations ();
  void on_local_wait (const byte_run &bytes) override;
  void on_pragma (const std::string &name,
                  const std::optional<byte_run> &operand) override;
  bool may_stay_away (const hold &held);
  void on_wait (const std::optional<byte_run> &operand);
  std::optional<sweep> completed_sweep (const byte_run &bytes,
                                        const parameter *user, int time);
  bool may_overlap (const byte_run &a, const byte_run &b, const facts &known);
  std::set<int> calls_before (const byte_run &bytes, bool same_base);
  void on_task_call (const task &called,
                     const std::vector<formula> &arguments) override;
  void add_hold (hold added);

  /* caller-accesses.cc */
  bool is_whole_object (const hold &held);
  bool must_overlap (const hold &held, const memory_access &access);
  bool mentions (const formula &value, const std::set<symbol> &some);
  bool tests_later_value (const guard &test, const hold &held);
  bool must_follow (const hold &held, const memory_access &access);
  bool conflicts (const hold &held, const memory_access &access);
  void on_access (const memory_access &access) override;
  const hold *broken_hold (const memory_access &access, int time);
  void check_access (const memory_access &access, int time);
  void report (const hold &held, const memory_access &access);

  /* caller-arguments.cc */
  bool is_untouched_global (symbol base);
  bool is_unregistered (symbol base);
  void check_rank_slice (const task &called, const buffer_argument &buffer,
                         symbol base);
  void check_registered (const task &called, const buffer_argument &buffer,
                         symbol base);
  void check_fits (const task &called, const buffer_argument &buffer,
                   symbol base);

  survey &m_file;
  std::deque<hold> m_holds;
  /* The bases of the arguments that have no hold.  */
  std::set<symbol> m_unlisted_bases;
  std::map<std::pair<location_t, const parameter *>, sweep> m_sweeps;
  int m_acquired = 0;

  /* The objects that are surely not registered, under those guards; the last
     registration in others; and which of those is the only one.  */
  std::map<symbol, std::vector<guard>> m_unregistered;
  std::map<symbol, registered_run> m_registered;
  std::set<symbol> m_registered_once;
  std::set<symbol> m_ever_registered;
  bool m_globals_are_unregistered = false;
};

}

#endif
