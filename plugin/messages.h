/* Named warnings, and errors that suggest a spelling.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_MESSAGES_H
#define STARPU_GCC_PLUGIN_MESSAGES_H

#include "gcc.h"

namespace starpu_gcc
{

/* In the order of warning_names.  */
enum class warning_kind
{
  hidden_pointer,
  ignored_pragma,
  no_implementation,
  no_parallel_loop,
  opencl_type,
  pragma_body,
  unknown_target
};

const std::vector<const char *> &warning_names ();

/* FORMAT with the name of KIND after it, or nothing if that is silenced.  */
std::string named_warning_format (warning_kind kind, const char *format);

/* Like warning_at, for one of our warnings.  */
template <typename... Arguments>
bool
warn (warning_kind kind, location_t where, const char *format,
      Arguments... arguments)
{
  std::string named = named_warning_format (kind, format);
  /* The last argument keeps -Wformat-security quiet.  */
  return !named.empty ()
         && warning_at (where, 0, named.c_str (), arguments..., 0);
}

/* The one of CANDIDATES that NAME may be a misspelling of, or null.  */
const char *nearest_spelling (const char *name,
                              const std::vector<const char *> &candidates);

/* Report that NAME is no WHAT; those are CANDIDATES.  */
void report_unknown (location_t where, const char *what, const char *name,
                     const std::vector<const char *> &candidates);

}

#endif
