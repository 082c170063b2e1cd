/* Reading the variables that the user may set.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_BASE_SETTINGS_H
#define STARPU_GCC_RUNTIME_BASE_SETTINGS_H

#include <cstdlib>
#include <string>
#include <unistd.h>

namespace starpu_gcc
{

/* The value of VARIABLE, or null if it is unset or empty.  */
inline const char *
value_of (const char *variable)
{
  const char *value = getenv (variable);
  return value && *value ? value : nullptr;
}

inline std::string
host_name ()
{
  char name[256] = "";
  gethostname (name, sizeof name - 1);
  return name;
}

}

#endif
