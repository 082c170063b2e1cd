/* The macros and headers that the plugin supplies.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "frontend/macros.h"

#include "arguments.h"
#include "targets.h"

namespace starpu_gcc
{

namespace
{

/* GCC keeps the pointer to VALUE.  */
void
add_option (size_t option, const char *value)
{
  lang_hooks.handle_option (option, value, 1, 0, UNKNOWN_LOCATION, nullptr);
}

}

void
define_macro (const char *definition)
{
  add_option (OPT_D, definition);
}

void
predefine_macros ()
{
  define_macro ("STARPU_GCC_PLUGIN=1");
  define_macro ("STARPU_USE_CPU=1");
  if (is_supported (STARPU_GCC_OPENCL))
    define_macro ("STARPU_USE_OPENCL=1");
  if (is_supported (STARPU_GCC_CUDA))
    define_macro ("STARPU_USE_CUDA=1");

  if (!settings.include_dir.empty ())
    {
      static const std::string header = settings.include_dir + "/starpu.h";
      add_option (OPT_isystem, settings.include_dir.c_str ());
      add_option (OPT_include, header.c_str ());
    }
}

}
