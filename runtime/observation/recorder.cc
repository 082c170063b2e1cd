/* The steps of a run, from their beginning until the outputs have them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/recorder.h"

namespace starpu_gcc::observation
{

namespace
{

constexpr size_t steps_between_sweeps = 64;

}

const step_pointer &
recorder::begin (const event &facts)
{
  if (m_unsettled.size () >= m_next_sweep)
    sweep ();
  return m_unsettled.emplace_back (step_pointer::create (facts));
}

void
recorder::add (const event &facts)
{
  step alone;
  alone.facts = facts;
  pass_on (alone);
}

void
recorder::pass_on (const step &settled)
{
  if (is_remote)
    unsent.push_back (settled.facts);
  for (const auto &each : outputs)
    each->add (settled);
}

void
recorder::sweep ()
{
  size_t kept = 0;
  for (step_pointer &each : m_unsettled)
    if (each->can_settle () && !(each->follows_all && kept > 0))
      {
        each->settle (m_critical_paths);
        pass_on (*each);
        each->drop_links ();
      }
    else
      std::swap (m_unsettled[kept++], each);
  m_unsettled.resize (kept);
  m_next_sweep = 2 * kept + steps_between_sweeps;
}

uint64_t
recorder::calls_unfinished () const
{
  return std::count_if (m_unsettled.begin (), m_unsettled.end (),
                        [] (const step_pointer &each) {
                          return each->number && !each->has_ended;
                        });
}

void
recorder::finish (int ranks, const std::string &machine_advice)
{
  host.finish ();
  sweep ();
  for (const auto &each : outputs)
    each->finish ({ m_critical_paths, !uses.has_forgotten (), ranks,
                    machine_advice, waits, host, nested_conflicts });
  outputs.clear ();
}

}
