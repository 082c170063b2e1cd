/* The headers of GCC's middle end, in a working order.
   SPDX-License-Identifier: GPL-3.0-or-later

   The code in this folder also runs in lto1, so it uses nothing of a front
   end's.  */

#ifndef STARPU_GCC_PLUGIN_GUARDS_MIDDLE_END_H
#define STARPU_GCC_PLUGIN_GUARDS_MIDDLE_END_H

/* The standard headers come first, because GCC's headers poison names that they
   use.  */
#include <fnmatch.h>
#include <sstream>

#include "trees.h"

// clang-format off
#include "backend.h"
#include "target.h"
#include "rtl.h"
#include "gimple.h"
#include "tree-pass.h"
#include "ssa.h"
#include "cgraph.h"
#include "calls.h"
#include "sreal.h"
#include "cfganal.h"
#include "cfgloop.h"
#include "except.h"
#include "gimplify.h"
#include "gimple-iterator.h"
#include "gimple-walk.h"
#include "internal-fn.h"
#include "tree-cfg.h"
#include "tree-dfa.h"
#include "tree-eh.h"
#include "tree-into-ssa.h"
#include "tree-chrec.h"
#include "tree-scalar-evolution.h"
#include "tree-ssa-address.h"
#include "tree-ssa-loop.h"
#include "tree-ssa-loop-ivopts.h"
#include "tree-ssa-loop-niter.h"
#include "varasm.h"
// clang-format on

#endif
