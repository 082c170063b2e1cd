/* What a function does with an address, beyond reading and writing there.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FOOTPRINTS_ADDRESSES_H
#define STARPU_GCC_PLUGIN_FOOTPRINTS_ADDRESSES_H

#include "gcc.h"

namespace starpu_gcc::footprints
{

enum class address_use
{
  /* It would do the same with a copy of the object.  */
  none,
  unknown,
  /* It keeps, returns or compares the address.  */
  exposed
};

/* That of the pointer which is parameter INDEX of FUNCTION.  */
address_use use_of_address (tree function, size_t index);

}

#endif
