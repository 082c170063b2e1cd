/* Named warnings, and errors that suggest a spelling.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "messages.h"

#include "arguments.h"

#include "spellcheck.h"

namespace starpu_gcc
{

const std::vector<const char *> &
warning_names ()
{
  static const std::vector<const char *> names
      = { "ignored-pragma", "no-implementation", "no-parallel-loop",
          "opencl-type",    "output-read",       "past-extent",
          "pragma-body",    "rank-slice",        "reduction-use",
          "serialised",     "unbounded",         "unknown-target",
          "unseen",         "untracked-write" };
  return names;
}

std::string
named_warning_format (warning_kind kind, const char *format)
{
  std::string name = warning_names ()[static_cast<int> (kind)];
  if (settings.silenced_warnings.count (name))
    return {};
  return format + (" [starpu: " + name + "]");
}

const char *
nearest_spelling (const char *name, const std::vector<const char *> &candidates)
{
  auto_vec<const char *> list;
  for (const char *each : candidates)
    list.safe_push (each);
  return find_closest_string (name, &list);
}

void
report_unknown (location_t where, const char *what, const char *name,
                const std::vector<const char *> &candidates)
{
  if (const char *nearest = nearest_spelling (name, candidates))
    {
      error_at (where, "unknown %s %qs; did you mean %qs?", what, name,
                nearest);
      return;
    }
  std::string list;
  for (const char *each : candidates)
    list += (list.empty () ? "" : ", ") + std::string (each);
  error_at (where, "unknown %s %qs; the known ones are %s", what, name,
            list.c_str ());
}

}
