/* Named warnings, and errors that suggest a spelling.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_MESSAGES_H
#define STARPU_GCC_PLUGIN_MESSAGES_H

#include "compat.h"

namespace starpu_gcc
{

/* In the order of warning_names.  */
enum class warning_kind
{
  ignored_pragma,
  no_implementation,
  no_parallel_loop,
  opencl_type,
  output_read,
  past_extent,
  pragma_body,
  rank_slice,
  reduction_use,
  serialised,
  unbounded,
  unknown_target,
  unseen,
  untracked_write
};

const std::vector<const char *> &warning_names ();

/* FORMAT with the name of KIND after it, or nothing if that is silenced.  */
std::string named_warning_format (warning_kind kind, const char *format);

/* Whether a correct program may get a warning of KIND. -Werror does not make
   such a warning an error.  */
inline bool
is_advice (warning_kind kind)
{
  return kind == warning_kind::serialised || kind == warning_kind::unbounded
         || kind == warning_kind::unseen
         || kind == warning_kind::untracked_write;
}

/* Like warning_at, for one of our warnings.  WHERE may be a rich location.  */
template <typename Location, typename... Arguments>
bool
warn (warning_kind kind, Location where, const char *format,
      Arguments... arguments)
{
  std::string named = named_warning_format (kind, format);
  if (named.empty ())
    return false;
  bool were_errors = make_warnings_errors (false);
  make_warnings_errors (were_errors && !is_advice (kind));
  /* The last argument keeps -Wformat-security quiet.  */
  bool warned = warning_at (where, 0, named.c_str (), arguments..., 0);
  make_warnings_errors (were_errors);
  return warned;
}

/* The one of CANDIDATES that NAME may be a misspelling of, or null.  */
const char *nearest_spelling (const char *name,
                              const std::vector<const char *> &candidates);

/* Report that NAME is not a known WHAT.  CANDIDATES are the valid names.  */
void report_unknown (location_t where, const char *what, const char *name,
                     const std::vector<const char *> &candidates);

}

#endif
