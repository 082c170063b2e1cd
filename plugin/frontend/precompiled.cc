/* Keeping out headers that were precompiled without the plugin.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "frontend/precompiled.h"

#include "frontend/macros.h"
#include "frontend/markers.h"
#include "trees.h"

#include "c-family/c-pragma.h"

namespace starpu_gcc
{

namespace
{

/* A precompiled header starts with the macros that were defined when it was
   made.  Only the plugin defines this one.  */
constexpr const char *signature_macro = "__starpu_gcc_signature";

/* What valid_pch answers for a file that can never be used.  */
constexpr int unusable = 2;

cpp_callbacks gccs_callbacks;
void (*gccs_post_load) ();

/* The precompiled headers that were passed over.  */
std::vector<std::string> passed_over;

/* GCC has just read FILE up to the end of those macros.  */
bool
has_signature (int file)
{
  std::string start (std::max<off_t> (lseek (file, 0, SEEK_CUR), 0), '\0');
  return pread (file, start.data (), start.size (), 0) > 0
         && start.find (signature_macro) != std::string::npos;
}

int
check_header (cpp_reader *reader, const char *name, int file)
{
  int verdict = gccs_callbacks.valid_pch (reader, name, file);
  if (verdict != 1 || has_signature (file))
    return verdict;
  cpp_warning (reader, CPP_W_INVALID_PCH,
               "%s: not used because it was precompiled without the "
               "starpu-gcc plugin",
               name);
  passed_over.emplace_back (name);
  return unusable;
}

[[noreturn]] void
refuse_header (const char *name)
{
  fatal_error (input_location,
               "the precompiled header %qs was made without the starpu-gcc "
               "plugin, and has lost its tasks and pragmas; precompile it "
               "with the plugin",
               name);
}

/* No file has the text of HEADER.  */
const char *
on_missing_header (cpp_reader *reader, const char *header, cpp_dir **folder)
{
  for (const std::string &each : passed_over)
    if (each.find (header + std::string (".gch")) != std::string::npos)
      refuse_header (each.c_str ());
  return gccs_callbacks.missing_header
             ? gccs_callbacks.missing_header (reader, header, folder)
             : nullptr;
}

/* A preprocessed file may name a precompiled header in a pragma, which GCC
   obeys without asking check_header.  */
void
on_header_loaded ()
{
  if (!flag_preprocess_only && !kept_tree (statement_marker))
    fatal_error (input_location,
                 "this file names a precompiled header that was made without "
                 "the starpu-gcc plugin; preprocess it with the plugin");
  if (gccs_post_load)
    gccs_post_load ();
}

void
watch_headers (void *, void *)
{
  cpp_callbacks *callbacks = cpp_get_callbacks (parse_in);
  gccs_callbacks = *callbacks;
  if (callbacks->valid_pch)
    {
      callbacks->valid_pch = check_header;
      callbacks->missing_header = on_missing_header;
    }
  gccs_post_load = std::exchange (lang_post_pch_load, on_header_loaded);
}

}

void
check_precompiled_headers (const char *plugin)
{
  define_macro (concat (signature_macro, "=", nullptr));
  /* This event comes under -E too, once the preprocessor has its callbacks.  */
  register_callback (plugin, PLUGIN_PRAGMAS, watch_headers, nullptr);
}

}
