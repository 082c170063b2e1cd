/* Moving the program's bytes between ranks, in order with its tasks.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Everything here needs the runtime's lock.  */

#ifndef STARPU_GCC_RUNTIME_TRANSFERS_H
#define STARPU_GCC_RUNTIME_TRANSFERS_H

#include "activity.h"
#include "address-map.h"
#include "network.h"
#include "observation/calls.h"

namespace starpu_gcc
{

/* Send RANGE to PEER or receive it from there, over MEANS, for WHERE.
   OBSERVED, unless null, ends with it.  */
ticket post_transfer (network &means, bool is_send, byte_range range, int peer,
                      int64_t tag, site where, observation::step *observed);

/* Whether any has not finished.  */
bool any_transfer ();

/* Wait for the users of RANGES, which are copies of other ranks' bytes, and
   give their pages back to the system.  */
void release_copies (runtime_lock &lock, std::vector<byte_range> ranges,
                     site where);

}

#endif
