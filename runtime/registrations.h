/* Registered memory.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Everything here needs the runtime's lock.  */

#ifndef STARPU_GCC_RUNTIME_REGISTRATIONS_H
#define STARPU_GCC_RUNTIME_REGISTRATIONS_H

#include "activity.h"
#include "address-map.h"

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

  /* The acquires in force, oldest first.  */
  std::vector<hold *> holds;
};

extern address_map<registration> &registrations;

/* The addresses of registrations of no bytes, which may be acquired, released
   and unregistered like any other.  */
extern std::multiset<uintptr_t> &empty_registrations;

/* The registration that POINTER, given to PRAGMA at WHERE, lies in.  The
   result is null if that is an empty one.  */
registration *find_registration (site where, const char *pragma,
                                 const volatile void *pointer);

/* The bytes of COUNT elements at POINTER, given to PRAGMA at WHERE.  */
byte_range checked_elements (site where, const char *pragma,
                             const void *pointer, int64_t count,
                             size_t element_size);

/* Release, wait for and forget the registrations inside RANGE, as WHAT at
   WHERE asks.  */
void end_registrations (runtime_lock &lock, byte_range range, bool keep_value,
                        site where, const char *what);

}

#endif
