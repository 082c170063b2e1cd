/* Telling whether an implementation has changed since an earlier build.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_BODY_HASH_H
#define STARPU_GCC_PLUGIN_LOWERING_BODY_HASH_H

#include "frontend/model.h"

namespace starpu_gcc
{

/* Set body_hash and asks_for_worker for each implementation of TASKS that this
   file defines.  */
void hash_bodies (std::vector<task> &tasks);

}

#endif
