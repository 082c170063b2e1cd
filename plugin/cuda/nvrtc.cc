/* Compiling with NVRTC, which is quicker than nvcc but has no headers.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <dlfcn.h>

#include "cuda/nvrtc.h"

namespace starpu_gcc::cuda
{

namespace
{

/* These macros are all that generated kernels use from nvcc's headers and NVRTC
   lacks.  */
constexpr const char *prelude = "#define INFINITY __int_as_float (0x7f800000)\n"
                                "#define NAN __int_as_float (0x7fc00000)\n";

/* Call NVRTC's function NAME, and tell whether it succeeded.  The library is
   large, so it is loaded only for a file that needs it.  */
template <typename... Arguments>
bool
call (const char *name, Arguments... arguments)
{
  static void *const library
      = dlopen (*CUDA_LIBDIR ? CUDA_LIBDIR "/libnvrtc.so" : "libnvrtc.so",
                RTLD_LAZY | RTLD_LOCAL);
  void *function = library ? dlsym (library, name) : nullptr;
  return function
         && reinterpret_cast<int (*) (Arguments...)> (function) (arguments...)
                == 0;
}

}

std::string
run_nvrtc (const std::string &text, const std::vector<std::string> &options)
{
  std::string source = prelude + text;
  void *program = nullptr;
  const char *const *none = nullptr;
  if (!call ("nvrtcCreateProgram", &program, source.c_str (), "kernels.cu", 0,
             none, none))
    return "";

  std::vector<const char *> words (options.size ());
  for (size_t i = 0; i < words.size (); i++)
    words[i] = options[i].c_str ();
  std::string ptx;
  size_t size = 0;
  if (call ("nvrtcCompileProgram", program, static_cast<int> (words.size ()),
            words.data ())
      && call ("nvrtcGetPTXSize", program, &size) && size > 0)
    {
      ptx.resize (size);
      /* The size counts a null character.  */
      ptx.resize (call ("nvrtcGetPTX", program, ptx.data ()) ? size - 1 : 0);
    }
  call ("nvrtcDestroyProgram", &program);
  return ptx;
}

}
