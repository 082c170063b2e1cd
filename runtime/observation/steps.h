/* Calls, messages and pauses, with what each must follow.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_STEPS_H
#define STARPU_GCC_RUNTIME_OBSERVATION_STEPS_H

#include "observation/events.h"

#include <atomic>
#include <memory>
#include <utility>

namespace starpu_gcc::observation
{

/* Calls after this many keep only the links that the longest chain needs.  */
constexpr uint64_t calls_with_all_links = 100000;

/* Calls that must run one after another.  */
struct chain
{
  moment duration = 0;
  moment longest_call = 0;
  uint64_t calls = 0;

  /* What makes most of its links, if anything does; and by what margin.  */
  text_id cause = 0;
  uint32_t lead = 0;
};

struct step;

/* A shared pointer, for half the cost: it is not atomic, and steps are reused.
 */
class step_pointer
{
public:
  step_pointer () = default;
  step_pointer (const step_pointer &other) : step_pointer (other.m_step) {}

  step_pointer (step_pointer &&other) noexcept
      : m_step (std::exchange (other.m_step, nullptr))
  {
  }

  step_pointer &
  operator= (step_pointer other) noexcept
  {
    std::swap (m_step, other.m_step);
    return *this;
  }

  ~step_pointer ();

  static step_pointer create (const event &facts);

  step *
  get () const
  {
    return m_step;
  }

  step *
  operator->() const
  {
    return m_step;
  }

  step &
  operator* () const
  {
    return *m_step;
  }

private:
  explicit step_pointer (step *shared);
  static void recycle (step &unused);

  step *m_step = nullptr;
};

struct link
{
  step_pointer earlier;
  text_id cause;
  /* Otherwise it is a pause or a `commute' that keeps the two apart.  */
  bool is_data;
};

struct step
{
  uint32_t references = 0;
  /* The thread that runs it sets this once FACTS are complete.  */
  std::atomic<bool> has_ended{ false };
  bool follows_all = false;

  /* Once it has ended, and all that it follows are settled: the longest chain
     that ends with it.  */
  bool is_settled = false;
  chain longest;

  /* Its place among the calls, from 1, and that of the last to follow it.  */
  uint64_t number = 0;
  uint64_t last_follower = 0;

  std::vector<link> links;
  event facts;

  void follow (const step_pointer &earlier, text_id cause, bool is_data);
  bool can_settle () const;

  /* LONGEST_SO_FAR is among all steps.  */
  void settle (chain &longest_so_far);

  /* Without this, each step would keep all those before it.  */
  void drop_links ();
};

inline step_pointer::step_pointer (step *shared) : m_step (shared)
{
  if (shared)
    shared->references++;
}

inline step_pointer::~step_pointer ()
{
  if (m_step && --m_step->references == 0)
    recycle (*m_step);
}

}

#endif
