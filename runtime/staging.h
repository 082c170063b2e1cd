/* Giving an implementation contiguous buffers, away from the user's memory.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_STAGING_H
#define STARPU_GCC_RUNTIME_STAGING_H

#include "call.h"
#include "devices.h"

namespace starpu_gcc
{

/* On a device each segment is an allocation of its own.  A buffer that is not
   simply one of them is gathered into scratch memory, and scattered back.  */
class staging
{
public:
  /* Point ARGUMENTS at WORKER's memory.  INTERFACES are StarPU's.  */
  staging (device &worker, bound_arguments &arguments, void *interfaces[],
           site where);

  /* Queue the copies back, after the implementation's own work.  */
  void scatter ();

private:
  /* A buffer in scratch memory.  MODE covers all that share it.  */
  struct gathered
  {
    const buffer_argument *buffer;
    uintptr_t address;
    int mode;
  };

  device_address locate (const piece &part) const;
  uintptr_t place (const buffer_argument &buffer, site where);
  void download_constant (const buffer_argument &buffer);
  void copy_pieces (const gathered &copy, bool outwards);

  device &m_worker;
  bound_arguments &m_arguments;
  void **m_interfaces;
  std::vector<gathered> m_gathered;
};

/* With several NUMA nodes StarPU may give a CPU worker replicas, but the task
   is promised the user's pointers.  These go before and after it.  */
void copy_replicas_home (const call &current, void *interfaces[]);
void update_replicas (const call &current, void *interfaces[]);

}

#endif
