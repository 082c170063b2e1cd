/* Which calls must follow which.
   SPDX-License-Identifier: LGPL-2.1-or-later

   This is the program's own graph, found from the bytes that its calls
   name. It is the same whether a call ran on a worker, in a batch or in
   its caller, and whatever had ended when the call was made.  */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_DEPENDENCIES_H
#define STARPU_GCC_RUNTIME_OBSERVATION_DEPENDENCIES_H

#include "base/address-map.h"
#include "observation/steps.h"

namespace starpu_gcc::observation
{

/* Most have one step or none, which takes no allocation.  */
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

class dependencies
{
public:
  /* USER comes next to RANGE, in a starpu_gcc_mode, by a parameter that CAUSE
     names.  */
  void add_use (const step_pointer &user, byte_range range, int mode,
                text_id cause);

  /* LATER follows the writers of RANGE, and if WITH_READERS the readers too.
     Nothing need wait for it.  */
  void follow_users (const step_pointer &later, byte_range range,
                     bool with_readers, text_id cause);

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

    void add_use (const step_pointer &user, int mode, text_id cause);
  };

  cell &first_cell_of (byte_range range);

  address_map<cell> m_cells;
  bool m_has_forgotten = false;
};

}

#endif
