/* What a function does with an address, beyond reading and writing there.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FOOTPRINTS_ADDRESSES_H
#define STARPU_GCC_PLUGIN_FOOTPRINTS_ADDRESSES_H

#include "gcc.h"

namespace starpu_gcc::footprints
{

enum class address_use
{
  /* The function would behave the same if it were given a copy of the
     object.  */
  none,
  unknown,
  /* The function keeps, returns or compares the address.  */
  exposed
};

/* What FUNCTION does with the address in its pointer parameter INDEX.  */
address_use use_of_address (tree function, size_t index);

}

#endif
