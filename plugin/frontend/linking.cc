/* Refusing the ways to link that cannot work.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "frontend/linking.h"

#include "gcc.h"

namespace starpu_gcc
{

namespace
{

/* Whether GCC's command has OPTION.  The compiler proper is not passed those
   for linking, but finds them all, each in quotes, in its environment.  */
bool
is_on_command_line (const std::string &option)
{
  const char *options = getenv ("COLLECT_GCC_OPTIONS");
  return options && strstr (options, ("'" + option + "'").c_str ());
}

}

void
check_linking ()
{
  for (const char *option : { "-c", "-S", "-r" })
    if (is_on_command_line (option))
      return;
  for (const char *option : { "-static", "-static-pie" })
    if (is_on_command_line (option))
      error_at (UNKNOWN_LOCATION,
                "%qs is not supported, as the runtime of starpu-gcc is a "
                "shared library; leave it out, or use %<-static-libgcc%> and "
                "%<-static-libstdc++%>",
                option);
}

}
