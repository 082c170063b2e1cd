/* Making what the CUDA driver loads.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "cuda/images.h"

#include "compat.h"
#include "cuda/architectures.h"
#include "cuda/nvcc.h"
#include "cuda/nvrtc.h"
#include "frontend/kernel-files.h"

#include "options.h"

namespace starpu_gcc::cuda
{

namespace
{

/* Pass on the compiler's LOG, as a note for each line.  */
void
show_log (location_t where, const std::string &log)
{
  for (size_t at = 0, end; at < log.size (); at = end + 1)
    {
      end = std::min (log.find ('\n', at), log.size ());
      /* At WHERE, each would quote the source line again.  */
      if (end > at)
        inform (at == 0 ? where : UNKNOWN_LOCATION, "%s",
                log.substr (at, end - at).c_str ());
    }
}

std::vector<std::string>
fat_binary_options ()
{
  std::vector<std::string> options = architecture_options ();
  options.emplace_back ("-fatbin");
  return options;
}

compilation
compile_ptx (const std::string &ptx)
{
  if (!architecture_options ().empty ())
    return run_nvcc (ptx, ".ptx", fat_binary_options ());

  /* The driver will assemble it; this finds the errors now.  */
  std::string target = ptx_target (ptx);
  if (target.empty ()
      || strtol (&target[3], nullptr, 10) < std::stoi (oldest_architecture ()))
    target = "sm_" + oldest_architecture ();
  compilation result = run_nvcc (ptx, ".ptx", { "-cubin", "-arch=" + target });
  if (!result.output.empty ())
    result.output = ptx;
  return result;
}

/* Fill in RESULT from TEXT, and return what the compiler said.  */
std::string
compile_text (const std::string &text, bool is_ptx, kernel_file &result)
{
  compilation ptx
      = is_ptx
            ? compilation{ text, "" }
            : run_nvcc (text, ".cu",
                        { "-ptx", "-arch=compute_" + oldest_architecture () });
  if (ptx.output.empty ())
    return ptx.log;
  /* The source may have different code for each architecture.  */
  bool again = !is_ptx && !architecture_options ().empty ();
  compilation image = again ? run_nvcc (text, ".cu", fat_binary_options ())
                            : compile_ptx (ptx.output);
  result = { image.output, ptx_entries (ptx.output) };
  return again ? image.log : ptx.log + image.log;
}

/* Fill in RESULT from CONTENTS, and return why not if its image stays empty. */
std::string
prepare (const std::string &suffix, const std::string &contents,
         kernel_file &result)
{
  if (suffix == ".cu" || suffix == ".ptx")
    return compile_text (contents, suffix == ".ptx", result);
  if (suffix == ".cubin")
    result.entries = cubin_entries (contents);
  if (suffix == ".cubin" ? !result.entries : !is_whole_fat_binary (contents))
    return "it is cut short, or is not what 'nvcc -" + suffix.substr (1)
           + "' writes";
  result.image = contents;
  return "";
}

}

std::string
compile_generated (tree task, const std::string &text)
{
  std::vector<std::string> options
      = { "-w", "--prec-div=true", "--prec-sqrt=true", "--ftz=false",
          may_fuse_multiply_add () ? "--fmad=true" : "--fmad=false" };
  if (architecture_options ().empty ())
    {
      options.push_back ("--gpu-architecture=compute_"
                         + oldest_architecture ());
      if (std::string ptx = run_nvrtc (text, options); !ptx.empty ())
        return ptx;
      options.emplace_back ("-ptx");
    }
  else
    for (const std::string &each : fat_binary_options ())
      options.push_back (each);

  compilation result = run_nvcc (text, ".cu", options);
  if (result.output.empty ())
    {
      auto_diagnostic_group group;
      error_at (DECL_SOURCE_LOCATION (task),
                "nvcc cannot compile the kernels of task %qD; "
                "%<-fplugin-arg-starpu-dump=DIR%> writes their source",
                task);
      show_log (DECL_SOURCE_LOCATION (task), result.log);
    }
  return result.output;
}

const kernel_file *
compile_file (const std::string &name, const std::string &contents,
              location_t where)
{
  static std::map<std::string, kernel_file> files;
  std::string suffix = suffix_of (name);
  auto [place, is_new] = files.try_emplace (suffix + ":" + contents);
  kernel_file &result = place->second;
  std::string log = is_new ? prepare (suffix, contents, result) : "";

  auto_diagnostic_group group;
  if (result.image.empty ())
    error_at (where, "cannot compile or load the CUDA kernel file %qs",
              name.c_str ());
  if (result.image.empty () || !inhibit_warnings)
    show_log (where, log);
  return result.image.empty () ? nullptr : &result;
}

}
