/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Libraries of device code.  The double cannot run that, so a kernel is found
   by its name in $CUDA_DOUBLE_KERNELS, which compile-kernels has made from the
   same source.  */

#include "call.h"
#include "kernels.h"
#include "threads.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cxxabi.h>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

using namespace fake_cuda;

namespace
{

struct library
{
  /* Empty if its image is a binary.  */
  std::string ptx;
  std::vector<const void *> kernels;
};

/* Handles are never reused, so that a stale one is always caught.  */
struct libraries
{
  std::deque<library> all;
  std::set<library *> loaded;
  std::deque<std::vector<cuda_double_parameter>> kernels;
  std::map<std::string, host_kernel> host_kernels;
};

library &
library_of (cudaLibrary_t handle)
{
  auto *found = reinterpret_cast<library *> (handle);
  if (!the<libraries> ().loaded.count (found))
    misuse ("use of a library that is not loaded");
  return *found;
}

/* The name that the source has for SYMBOL.  */
std::string
source_name (const char *symbol)
{
  if (std::strncmp (symbol, "_Z", 2) != 0)
    return symbol;
  char *demangled = abi::__cxa_demangle (symbol, nullptr, nullptr, nullptr);
  std::string name = demangled ? demangled : symbol;
  std::free (demangled);
  return name.substr (0, name.find ('('));
}

/* Whether PTX is for an architecture that is no newer than sm_90.  */
bool
can_compile (const char *ptx)
{
  constexpr char directive[] = ".target sm_";
  const char *target = std::strstr (ptx, directive);
  return target
         && std::strtol (target + std::strlen (directive), nullptr, 10) <= 90;
}

/* Put TEXT in the buffer for errors, if the COUNT OPTIONS name one.  */
void
write_log (const char *text, const cudaJitOption *options, void **values,
           unsigned count)
{
  std::map<cudaJitOption, void *> given;
  for (unsigned i = 0; i < count; i++)
    given[options[i]] = values[i];
  std::snprintf (
      static_cast<char *> (given[cudaJitErrorLogBuffer]),
      reinterpret_cast<size_t> (given[cudaJitErrorLogBufferSizeBytes]), "%s",
      text);
}

void
load_host_kernels ()
{
  const char *path = std::getenv ("CUDA_DOUBLE_KERNELS");
  if (!path)
    misuse ("CUDA_DOUBLE_KERNELS does not name the kernels' host code");
  if (!dlopen (path, RTLD_NOW))
    misuse (dlerror ());
}

} // namespace

void
fake_cuda::add_host_kernel (const host_kernel &kernel)
{
  if (!the<libraries> ().host_kernels.emplace (kernel.name, kernel).second)
    misuse ("two kernels have one name");
}

cudaError_t
cudaLibraryLoadData (cudaLibrary_t *handle, const void *code,
                     cudaJitOption *options, void **values, unsigned count,
                     cudaLibraryOption *, void **, unsigned)
{
  auto guard = lock ();
  const auto *bytes = static_cast<const char *> (code);
  bool is_binary = std::strncmp (bytes, "\177ELF", 4) == 0
                   || std::strncmp (bytes, "\x50\xed\x55\xba", 4) == 0;
  if (is_binary && reinterpret_cast<uintptr_t> (code) % 8 != 0)
    misuse ("a binary image is not aligned");
  if (!is_binary && !can_compile (bytes))
    {
      write_log ("error: the PTX is not for this GPU", options, values, count);
      return fail (cudaErrorInvalidPtx);
    }

  library &added = the<libraries> ().all.emplace_back ();
  added.ptx = is_binary ? "" : bytes;
  the<libraries> ().loaded.insert (&added);
  the<cuda_double_counts> ().libraries++;
  *handle = reinterpret_cast<cudaLibrary_t> (&added);
  return cudaSuccess;
}

cudaError_t
cudaLibraryUnload (cudaLibrary_t handle)
{
  auto guard = lock ();
  library &unloaded = library_of (handle);
  for (const void *kernel : unloaded.kernels)
    forget_kernel (kernel);
  unloaded = {};
  the<libraries> ().loaded.erase (&unloaded);
  return cudaSuccess;
}

cudaError_t
cudaLibraryGetKernel (cudaKernel_t *kernel, cudaLibrary_t handle,
                      const char *name)
{
  auto guard = lock ();
  library &owner = library_of (handle);
  load_host_kernels ();
  auto found = the<libraries> ().host_kernels.find (source_name (name));
  if (found == the<libraries> ().host_kernels.end ()
      || (!owner.ptx.empty ()
          && owner.ptx.find (std::string (".entry ") + name + "(")
                 == std::string::npos))
    return fail (cudaErrorSymbolNotFound);

  const host_kernel &code = found->second;
  auto &parameters = the<libraries> ().kernels.emplace_back ();
  for (size_t i = 0; i < code.parameter_count; i++)
    parameters.push_back (
        { code.parameters[i].size, code.parameters[i].is_pointer });
  define_kernel (&parameters, parameters,
                 [&code] (dim3 grid, dim3 block, void **arguments) {
                   run_grid (code, { grid.x, grid.y, grid.z },
                             { block.x, block.y, block.z }, arguments);
                 });
  owner.kernels.push_back (&parameters);
  *kernel = reinterpret_cast<cudaKernel_t> (&parameters);
  return cudaSuccess;
}
