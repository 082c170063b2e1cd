/* Which calls must follow which.
   SPDX-License-Identifier: LGPL-2.1-or-later

   This is the program's own graph, found from the bytes that its calls name.
   It is the same whether a call ran on a worker or in its caller, and whichever
   calls had finished when it was made.  */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_DEPENDENCIES_H
#define STARPU_GCC_RUNTIME_OBSERVATION_DEPENDENCIES_H

#include "base/address-map.h"
#include "observation/steps.h"

namespace starpu_gcc::observation
{

/* A list of steps.  Most lists have one step or none, which needs no
   allocation.  */
class step_list
{
public:
  const step_pointer *
  begin () const
  {
    return m_many ? m_many->data () : &m_only;
  }

  const step_pointer *
  end () const
  {
    return begin () + size ();
  }

  size_t
  size () const
  {
    return m_many ? m_many->size () : m_only.get () != nullptr;
  }

  /* Steps from index FIRST on may be dropped, if nothing needs them.  */
  void append (const step_pointer &added, size_t first);
  void clear ();
  step_list copy () const;

private:
  step_pointer m_only;
  std::unique_ptr<std::vector<step_pointer>> m_many;
};

struct use_source;

/* One call's use of a buffer or a region.  */
struct buffer_use
{
  /* From its first byte to its last.  */
  byte_range whole{};
  /* This is null where a call's result is stored.  */
  use_source *source = nullptr;
  /* Whether it is a read in or next to a part of the same array that the call
     writes.  */
  bool is_halo = false;
};

class dependencies
{
public:
  /* Tells why the LATER use must follow the EARLIER one.  */
  using explainer = cause (const buffer_use &later, const buffer_use &earlier);

  explicit dependencies (explainer &explain) : m_explain (explain) {}

  /* Record that USER is the next to use RANGE, in MODE, a starpu_gcc_mode.
     RANGE is part of USE.  */
  void add_use (const step_pointer &user, byte_range range, int mode,
                const buffer_use &use);

  /* Make READER follow the writers of the bytes of USE.  It takes a copy of
     them, so later writers need not follow it.  */
  void add_copy (const step_pointer &reader, const buffer_use &use);

  /* LATER, which is no call, follows the writers of RANGE, and if WITH_READERS
     the readers too.  Nothing need wait for it.  */
  void follow_users (const step_pointer &later, byte_range range,
                     bool with_readers, cause why);

  void forget (byte_range range);

  /* Whether some uses were forgotten, to bound the memory.  */
  bool
  has_forgotten () const
  {
    return m_has_forgotten;
  }

private:
  struct cell
  {
    byte_range range;
    step_list writers{};
    step_list readers{};
    /* The writers from this index on may run in any order.  */
    size_t commuting = 0;
    /* The uses of the latest writer and the latest reader.  They stand for all
       the writers and readers when a conflict is explained.  */
    buffer_use written{};
    buffer_use read{};

    void add_use (const step_pointer &user, int mode, const buffer_use &use,
                  explainer &explain);
  };

  cell &first_cell_of (byte_range range);

  explainer &m_explain;
  address_map<cell> m_cells;
  bool m_has_forgotten = false;
};

}

#endif
