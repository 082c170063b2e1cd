/* The host's use of registered memory, from `acquire' to `release'.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_HOLDS_H
#define STARPU_GCC_RUNTIME_HOLDS_H

#include "registrations.h"

namespace starpu_gcc
{

/* End every acquire of HELD.  This needs the runtime's lock.  */
void release_all (registration &held);

/* Tell StarPU, which has just started, of the acquires made before.  */
void claim_held_memory ();

/* End those of every registration, without touching StarPU, which has
   stopped.  */
void abandon_holds ();

}

#endif
