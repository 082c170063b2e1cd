/* Calls, messages and pauses, with what each must follow.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_STEPS_H
#define STARPU_GCC_RUNTIME_OBSERVATION_STEPS_H

#include "observation/events.h"

#include <array>
#include <atomic>
#include <memory>
#include <utility>

namespace starpu_gcc::observation
{

/* Calls after this many keep only the links that the longest chain needs.  */
constexpr uint64_t calls_with_all_links = 100000;

/* What makes one step follow another, from the hardest to remove to the
   easiest.  */
enum class link_kind : uint8_t
{
  /* The later one reads what the earlier one wrote.  */
  value,
  /* They conflict in some other way, which the program may not need.  */
  shared_memory,
  /* The host waits between them.  */
  wait
};

constexpr size_t link_kinds = 3;

struct cause
{
  /* What to tell the user, if this proves to be the obstacle.  */
  text_id advice = 0;
  link_kind kind = link_kind::value;
};

/* Calls that must run one after another.  */
struct chain
{
  /* Some advice, and the time of the calls that its links delay.  */
  struct blame
  {
    text_id advice = 0;
    float time = 0;
  };

  moment duration = 0;
  uint64_t calls = 0;
  moment longest_call = 0;
  text_id longest_task = 0;
  text_id longest_place = 0;
  int longest_venue = in_caller;

  /* The heaviest causes so far.  A new one takes the place of the lightest.  */
  std::array<blame, 3> blames{};
  /* The advice of the links since its last call, for the next call.  */
  text_id next_advice = 0;

  void add_call (const event &call);
};

/* For each kind of link, the longest chain that is left if the easier kinds are
   removed.  Each blames only links of its own kind.  So comparing two tells
   what the user would gain by following the advice of the longer.  */
struct chains
{
  std::array<chain, link_kinds> by_kind{};

  const chain &
  operator[] (link_kind kind) const
  {
    return by_kind[static_cast<size_t> (kind)];
  }

  /* The chain with all the links that the program has.  */
  const chain &
  whole () const
  {
    return by_kind.back ();
  }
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
  cause why;
  /* True for a data dependency, and false if only a pause or `commute' orders
     the two steps.  */
  bool is_data;

  /* Whether it is drawn as an arrow.  */
  bool joins_calls () const;
};

struct step
{
  uint32_t references = 0;
  /* The thread that runs it sets this once FACTS are complete.  */
  std::atomic<bool> has_ended{ false };
  /* FOLLOWS_ALL marks a wait for all calls, which needs no links.  ADVICE is
     then the advice that its links would carry.  */
  bool follows_all = false;
  text_id advice = 0;

  /* A step is settled once it has ended and all that it follows are settled.
     LONGEST then holds the longest chains that end with it.  */
  bool is_settled = false;
  chains longest;

  /* The step's position among the calls, from 1, or 0 if it is not one of the
     program's calls.  */
  uint64_t number = 0;
  /* The number of the last call to follow this step, and the index of that
     call's link to it.  They let duplicate links be merged.  */
  uint64_t last_follower = 0;
  size_t followers_link = 0;

  std::vector<link> links;
  event facts;

  void follow (const step_pointer &earlier, cause why, bool is_data);
  bool can_settle () const;

  /* Compute LONGEST, and update LONGEST_SO_FAR, the longest chains among all
     steps.  */
  void settle (chains &longest_so_far);

  /* Release the links.  Otherwise each step would keep all its predecessors
     alive.  */
  void drop_links ();
};

inline bool
link::joins_calls () const
{
  return is_data && earlier->number != 0;
}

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
