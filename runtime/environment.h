/* Reading variables.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_ENVIRONMENT_H
#define STARPU_GCC_RUNTIME_ENVIRONMENT_H

#include <cstdlib>

namespace starpu_gcc
{

/* The value of VARIABLE, or null if it is unset or empty.  */
inline const char *
value_of (const char *variable)
{
  const char *value = getenv (variable);
  return value && *value ? value : nullptr;
}

}

#endif
