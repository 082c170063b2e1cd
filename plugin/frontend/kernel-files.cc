/* Finding and reading the files of hand-written kernels.
   SPDX-License-Identifier: GPL-3.0-or-later */

/* These go before GCC's headers.  */
#include <filesystem>
#include <fstream>

#include "frontend/kernel-files.h"

#include "arguments.h"
#include "frontend/kernel-includes.h"

#include "c-family/c-pragma.h"
#include "incpath.h"

namespace starpu_gcc
{

namespace
{

namespace fs = std::filesystem;

constexpr int size_limit_mib = 256;

std::vector<fs::path>
search_path (location_t where)
{
  std::vector<fs::path> folders;
  for (const char *source : { LOCATION_FILE (where), main_input_filename })
    if (source)
      folders.push_back (fs::path (source).parent_path ());
  folders.emplace_back ();
  folders.insert (folders.end (), settings.kernel_dirs.begin (),
                  settings.kernel_dirs.end ());
  return folders;
}

/* The values of the driver's options called NAME.  */
std::vector<std::string>
driver_options (const char *name)
{
  const char *line = getenv ("COLLECT_GCC_OPTIONS");
  char **words = buildargv (line ? line : "");
  std::vector<std::string> values;
  for (char **each = words; each[0] && each[1]; each++)
    if (strcmp (*each, name) == 0)
      values.emplace_back (*++each);
  freeargv (words);
  return values;
}

/* A kernel may share headers with the host.  */
std::vector<std::string>
include_path ()
{
  std::vector<std::string> folders = settings.kernel_dirs;
  std::vector<std::string> system = driver_options ("-isystem");
  for (cpp_dir *each = get_added_cpp_dirs (INC_QUOTE); each; each = each->next)
    (each->sysp ? system : folders).emplace_back (each->name);

  /* Under -save-temps only the preprocessor's run gets these options.  */
  std::error_code ignored;
  if (cpp_get_options (parse_in)->preprocessed)
    for (const char *option : { "-iquote", "-I" })
      for (const std::string &folder : driver_options (option))
        if (std::none_of (system.begin (), system.end (), [&] (auto &other) {
              return fs::equivalent (folder, other, ignored);
            }))
          folders.push_back (folder);
  return folders;
}

bool
may_include (const std::string &name)
{
  return kernel_target (name) != STARPU_GCC_CUDA || suffix_of (name) == ".cu";
}

std::optional<std::string>
read_source (const std::string &path, location_t where)
{
  kernel_source source = inline_includes (path, include_path ());
  if (!source.problem.empty ())
    error_at (where, "cannot embed kernel file %qs: %s", path.c_str (),
              source.problem.c_str ());
  /* nvcc has headers of its own.  */
  else if (!source.missing.empty () && kernel_target (path) != STARPU_GCC_CUDA)
    error_at (where,
              "kernel file %qs includes %qs, which is not found; name its "
              "folder with %<-fplugin-arg-starpu-opencl-include-dir=DIR%>",
              path.c_str (), source.missing.c_str ());
  else
    return source.text;
  return {};
}

std::optional<std::string>
find_kernel_file (const std::string &name, location_t where)
{
  std::error_code ignored;
  for (const fs::path &folder : search_path (where))
    if (fs::is_regular_file (folder / name, ignored))
      return folder / name;
  return {};
}

}

std::string
suffix_of (const std::string &name)
{
  return fs::path (name).extension ();
}

std::optional<starpu_gcc_target>
kernel_target (const std::string &name)
{
  std::string suffix = suffix_of (name);
  if (suffix == ".cl")
    return STARPU_GCC_OPENCL;
  for (const char *each : { ".cu", ".ptx", ".cubin", ".fatbin" })
    if (suffix == each)
      return STARPU_GCC_CUDA;
  return {};
}

std::set<std::string>
kernel_dependencies (const std::string &name, location_t where)
{
  std::optional<std::string> path = find_kernel_file (name, where);
  if (!path)
    return {};
  if (!may_include (name))
    return { *path };
  return inline_includes (*path, include_path ()).files;
}

std::optional<std::string>
read_kernel_file (const std::string &name, location_t where)
{
  std::optional<std::string> path = find_kernel_file (name, where);
  if (!path)
    {
      error_at (where,
                "kernel file %qs not found beside the source or in the "
                "current folder; name its folder with "
                "%<-fplugin-arg-starpu-opencl-include-dir=DIR%>",
                name.c_str ());
      return {};
    }

  std::error_code ignored;
  std::ifstream file (*path, std::ios::binary);
  if (!file)
    error_at (where, "cannot read kernel file %qs: %m", path->c_str ());
  else if (fs::file_size (*path, ignored) >> 20 >= size_limit_mib)
    error_at (where, "kernel file %qs is over the limit of %d MiB",
              path->c_str (), size_limit_mib);
  else if (std::string text (std::istreambuf_iterator<char> (file), {});
           text.find_first_not_of (" \t\r\n\xef\xbb\xbf") != std::string::npos)
    return may_include (name) ? read_source (*path, where) : text;
  else
    error_at (where, "kernel file %qs is empty", path->c_str ());
  return {};
}

}
