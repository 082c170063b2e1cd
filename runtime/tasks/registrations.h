/* Registered memory, which gives extents to the pointers into it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_TASKS_REGISTRATIONS_H
#define STARPU_GCC_RUNTIME_TASKS_REGISTRATIONS_H

#include "base/address-map.h"
#include "base/error.h"

#include <set>

namespace starpu_gcc
{

class hold;

struct registration
{
  byte_range range{};
  size_t element_size = 1;
  site origin{};

  /* Whether it is a `registered' array's.  */
  bool scoped = false;
  /* Whether the program made it, by registering the memory with StarPU.  */
  bool is_foreign = false;

  /* The acquires in force, oldest first.  */
  std::vector<hold *> holds;
};

struct registration_map : address_map<registration>
{
  /* The addresses of registrations of no bytes, which may be acquired, released
     and unregistered like any other.  */
  std::multiset<uintptr_t> empty_ones;
  /* The number of acquires in force, over all registrations.  */
  size_t holds_in_force = 0;
};

}

#endif
