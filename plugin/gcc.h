/* The GCC headers that every part of the plugin needs, in a working order.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GCC_H
#define STARPU_GCC_PLUGIN_GCC_H

/* The standard headers come first, because GCC's headers poison names that they
   use.  */
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

// clang-format off
#include "gcc-plugin.h"
#include "tree.h"
#include "stringpool.h"
#include "attribs.h"
#include "fold-const.h"
#include "langhooks.h"
#include "tree-iterator.h"
#ifdef STARPU_GCC_WITH_CXX_FRONT_END
#include "cp/cp-tree.h"
/* From GCC 15, cp-tree.h makes this a macro for a function that the C compiler
   lacks.  */
#undef seen_error
#endif
#include "c-family/c-common.h"
#include "diagnostic-core.h"
// clang-format on

#include <starpu-gcc-abi.h>

#endif
