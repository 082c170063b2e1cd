/* The plugin's arguments.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "arguments.h"

#include "cuda/architectures.h"
#include "messages.h"

namespace starpu_gcc
{

plugin_settings settings;

namespace
{

struct argument
{
  const char *name;
  /* What the argument's value stands for, as in "DIR", or null if it takes
     none.  */
  const char *value;
  void (*apply) (const char *value);
};

void
silence_warnings (const char *list)
{
  for (const char *next = list; *next;)
    {
      std::string name (next, strcspn (next, ","));
      next += name.size () + (next[name.size ()] == ',');
      /* As with -Wno-, a name that we do not know is ignored.  */
      settings.silenced_warnings.insert (name);
    }
}

const argument known_arguments[] = {
  { "verbose", nullptr, [] (const char *) { settings.verbose = true; } },
  { "include-dir", "DIR",
    [] (const char *value) { settings.include_dir = value; } },
  { "opencl-include-dir", "DIR",
    [] (const char *value) { settings.kernel_dirs.emplace_back (value); } },
  { "dump", "DIR", [] (const char *value) { settings.dump_dir = value; } },
  { "dump-ir", "DIR",
    [] (const char *value) { settings.ir_dump_dir = value; } },
  { "verify", nullptr, [] (const char *) { settings.verify = true; } },
  { "check", nullptr, [] (const char *) { settings.check = true; } },
  { "offload", nullptr, [] (const char *) { settings.offload_all = true; } },
  { "guard-all", nullptr, [] (const char *) { settings.guard_all = true; } },
  { "cuda-arch", "LIST", cuda::choose_architectures },
  { "no-warn", "NAME", silence_warnings },
};

void
read_argument (const plugin_argument &given)
{
  std::vector<const char *> names;
  for (const argument &known : known_arguments)
    {
      names.push_back (known.name);
      if (strcmp (known.name, given.key) != 0)
        continue;
      if (known.value && (!given.value || !*given.value))
        error_at (UNKNOWN_LOCATION,
                  "%<-fplugin-arg-starpu-%s%> needs a value, as in %<%s=%s%>",
                  known.name, known.name, known.value);
      else if (!known.value && given.value)
        error_at (UNKNOWN_LOCATION, "%<-fplugin-arg-starpu-%s%> takes no value",
                  known.name);
      else
        known.apply (given.value);
      return;
    }
  report_unknown (UNKNOWN_LOCATION, "starpu plugin argument", given.key, names);
}

}

void
read_arguments (const plugin_name_args &plugin)
{
  std::for_each (plugin.argv, plugin.argv + plugin.argc, read_argument);
}

}
