/* Which calls must follow which, and the longest chain of them.
   SPDX-License-Identifier: LGPL-2.1-or-later

   This is the program's own graph, found from the bytes that its calls
   name. It is the same whether a call ran on a worker, in a batch or in
   its caller, and whatever had ended when the call was made.  */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_DEPENDENCIES_H
#define STARPU_GCC_RUNTIME_OBSERVATION_DEPENDENCIES_H

#include "address-map.h"
#include "events.h"

#include <atomic>
#include <memory>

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
  int64_t lead = 0;
};

struct step;
using step_pointer = std::shared_ptr<step>;

struct link
{
  step_pointer earlier;
  text_id cause;
  /* Otherwise it is a pause or a `commute' that keeps the two apart.  */
  bool is_data;
};

/* A call, a message or a pause.  */
struct step
{
  event facts;
  /* The thread that runs it sets this once FACTS are complete.  */
  std::atomic<bool> has_ended{ false };

  /* Its place among the calls, from 1.  */
  uint64_t number = 0;
  std::vector<link> links;
  bool follows_all = false;

  /* Once it has ended, and all that it follows are settled: the longest chain
     that ends with it.  */
  bool is_settled = false;
  chain longest;

  /* The number of the last call to follow it.  */
  uint64_t last_follower = 0;

  void follow (const step_pointer &earlier, text_id cause, bool is_data);
  bool can_settle () const;

  /* LONGEST_SO_FAR is among all steps.  */
  void settle (chain &longest_so_far);
};

class dependencies
{
public:
  /* USER comes next to RANGE, in a starpu_gcc_mode, by a parameter that CAUSE
     names.  */
  void add_use (const step_pointer &user, byte_range range, int mode,
                text_id cause);

  /* READER needs the value of RANGE, and nothing need wait for it.  */
  void follow_writers (step &reader, byte_range range, text_id cause);

  /* Whether some uses were forgotten, to bound the memory.  */
  bool
  has_forgotten () const
  {
    return m_has_forgotten;
  }

private:
  struct cell
  {
    byte_range range{};
    /* From COMMUTING on, these may run in any order.  */
    std::vector<step_pointer> writers;
    size_t commuting = 0;
    std::vector<step_pointer> readers;

    void add_use (const step_pointer &user, int mode, text_id cause);
  };

  void cut_at (uintptr_t address);
  void fit (byte_range range);

  address_map<cell> m_cells;
  bool m_has_forgotten = false;
};

}

#endif
