/* How OpenCL C and CUDA differ.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/dialects.h"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <sstream>

namespace starpu_gcc::ir
{

namespace
{

std::string
call_text (const std::string &name, const std::vector<std::string> &arguments)
{
  std::string text;
  for (const std::string &each : arguments)
    text += (text.empty () ? "" : ", ") + each;
  return name + " (" + text + ")";
}

std::string
opencl_kernel (const std::array<int64_t, 3> &items, int)
{
  return "__kernel __attribute__ (("
         + call_text ("reqd_work_group_size",
                      { std::to_string (items[0]), std::to_string (items[1]),
                        std::to_string (items[2]) })
         + ")) void";
}

std::string
cuda_kernel (const std::array<int64_t, 3> &items, int resident)
{
  std::vector<std::string> bounds
      = { std::to_string (items[0] * items[1] * items[2]) };
  if (resident)
    bounds.push_back (std::to_string (resident));
  return "extern \"C\" __global__ void "
         + call_text ("__launch_bounds__", bounds);
}

std::string
opencl_call (const std::string &name, type_ref,
             const std::vector<std::string> &arguments)
{
  return (name.rfind ("get_", 0) == 0 ? "(long) " : "")
         + call_text (name, arguments);
}

std::string
cuda_call (const std::string &name, type_ref type,
           const std::vector<std::string> &arguments)
{
  static const std::map<std::string, std::string> indexes
      = { { "get_global_id", "((long) blockIdx.# * blockDim.# + threadIdx.#)" },
          { "get_group_id", "(long) blockIdx.#" },
          { "get_local_id", "(long) threadIdx.#" } };
  if (auto found = indexes.find (name); found != indexes.end ())
    {
      std::string text = found->second;
      std::replace (text.begin (), text.end (), '#',
                    "xyz"[arguments[0][0] - '0']);
      return text;
    }
  if (name == "shuffle" || name == "shuffle_down")
    return call_text (name == "shuffle" ? "__shfl_sync" : "__shfl_down_sync",
                      { "~0U", arguments[0], arguments[1] });
  if (name == "popcount" || name == "clz")
    return call_text ((name == "clz" ? "__clz" : "__popc")
                          + std::string (type->size == 8 ? "ll" : ""),
                      arguments);
  bool is_test = name.rfind ("is", 0) == 0 || name == "signbit";
  return call_text (type == real_of (4) && !is_test ? name + "f" : name,
                    arguments);
}

/* The name of CODE among the atomic functions.  */
std::optional<std::string>
atomic_suffix (op code, type_ref type)
{
  static const std::map<op, std::string> names = {
    { op::add, "add" },     { op::bit_and, "and" }, { op::bit_or, "or" },
    { op::bit_xor, "xor" }, { op::minimum, "min" }, { op::maximum, "max" }
  };
  auto found = names.find (code);
  if (found == names.end () || (type->size == 8 && code != op::add))
    return {};
  return found->second;
}

std::optional<std::string>
opencl_atomic (op code, type_ref type)
{
  std::optional<std::string> name = atomic_suffix (code, type);
  return name ? (type->size == 8 ? "atom_" : "atomic_") + *name : name;
}

std::optional<std::string>
cuda_atomic (op code, type_ref type)
{
  std::optional<std::string> name = atomic_suffix (code, type);
  if (name)
    name->front () = static_cast<char> (toupper (name->front ()));
  return name ? "atomic" + *name : name;
}

std::string
opencl_reinterpret (const std::string &value, type_ref, type_ref to)
{
  return call_text (to->is_real () ? (to->size == 4 ? "as_float" : "as_double")
                                   : (to->size == 4 ? "as_uint" : "as_ulong"),
                    { value });
}

std::string
cuda_reinterpret (const std::string &value, type_ref, type_ref to)
{
  return call_text (
      to->is_real ()
          ? (to->size == 4 ? "__uint_as_float" : "__longlong_as_double")
          : (to->size == 4 ? "__float_as_uint" : "__double_as_longlong"),
      { value });
}

/* CUDA's atomicAdd of floats takes a subnormal operand or result for zero. That
   cannot matter if the part is at least 2^-100: a subnormal is then under half
   a unit in its last place, and a sum that cancels is a multiple of 2^-124.  */
const char cuda_real_atomics[] = R"(
static __device__ inline void
_add_atomically (float *place, float part)
{
  /* atomicAdd flushes subnormals, which matters only for a tiny part.  */
  if (fabsf (part) >= 7.9e-31f)
    atomicAdd (place, part);
  else
    for (unsigned seen = 0, expected = 1; seen != expected;)
      {
        expected = seen;
        seen = atomicCAS ((unsigned *) place, expected,
                          __float_as_uint (__uint_as_float (expected) + part));
      }
}

static __device__ inline void
_add_atomically (double *place, double part)
{
#if !defined __CUDA_ARCH__ || __CUDA_ARCH__ >= 600
  atomicAdd (place, part);
#else
  for (unsigned long long seen = 0, expected = 1; seen != expected;)
    {
      expected = seen;
      seen = atomicCAS (
          (unsigned long long *) place, expected,
          __double_as_longlong (__longlong_as_double (expected) + part));
    }
#endif
}
)";

/* The keywords that C lacks, macros in lower case, and what kernels call.  */
const char reserved_words[]
    = "alignas alignof and and_eq asm bitand bitor bool catch class compl "
      "complex concept const_cast constant consteval constexpr constinit "
      "decltype delete dynamic_cast explicit export false friend generic "
      "global "
      "imaginary kernel local mutable namespace new noexcept not not_eq "
      "nullptr "
      "operator or or_eq pipe private protected public read_only read_write "
      "reinterpret_cast requires restrict static_assert static_cast template "
      "this thread_local throw true try typeid typename typeof uniform using "
      "vec_step virtual write_only xor xor_eq inline main std errno linux unix "
      "stdin stdout stderr i386 defined math_errhandling blockDim blockIdx "
      "gridDim threadIdx warpSize dim3 barrier select min max popcount clz "
      "signbit "
      "isnan isinf isfinite isnormal";

const char math_functions[]
    = " acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf "
      "erfc exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod hypot "
      "ilogb "
      "ldexp lgamma log log10 log1p log2 logb nextafter pow remainder rint "
      "round "
      "sin sinh sqrt tan tanh tgamma trunc ";

bool
is_reserved (const std::string &name)
{
  static const std::set<std::string> words = [] {
    std::set<std::string> all;
    std::istringstream keywords (reserved_words);
    for (std::string word; keywords >> word;)
      all.insert (word);

    for (const char *type :
         { "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong",
           "float", "double", "half", "quad" })
      for (const char *width : { "", "1", "2", "3", "4", "8", "16" })
        all.insert (type + std::string (width));
    return all;
  }();
  for (const char *prefix :
       { "get_", "as_", "atom", "cl_", "cuda", "convert_" })
    if (name.rfind (prefix, 0) == 0 && name != "atom" && name != "atoms")
      return true;
  /* Headers may make a macro of any longer name in capitals.  */
  bool is_capitals
      = name.size () > 2 && std::none_of (name.begin (), name.end (), islower);
  return words.count (name) || is_capitals || is_math_function (name)
         || (name.back () == 'f'
             && is_math_function (name.substr (0, name.size () - 1)))
         || (name.size () > 2 && name.compare (name.size () - 2, 2, "_t") == 0);
}

}

const dialect opencl_dialect
    = { opencl_kernel,
        "__global ",
        "__constant ",
        "__local ",
        "__local ",
        "restrict ",
        "barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)",
        "#pragma clang loop vectorize(disable)\n",
        "#if defined __x86_64__ || defined __aarch64__\n"
        "__attribute__ ((optnone, noinline))\n"
        "#endif\n",
        opencl_call,
        opencl_atomic,
        [] (size_t size) {
          return size == 8 ? "atom_cmpxchg" : "atomic_cmpxchg";
        },
        "unsigned long",
        opencl_reinterpret,
        nullptr,
        false };

const dialect cuda_dialect = { cuda_kernel,
                               "",
                               "static __device__ const ",
                               "__shared__ ",
                               "",
                               "__restrict__ ",
                               "__syncthreads ()",
                               "",
                               "",
                               cuda_call,
                               cuda_atomic,
                               [] (size_t) { return "atomicCAS"; },
                               "unsigned long long",
                               cuda_reinterpret,
                               cuda_real_atomics,
                               true };

bool
is_math_function (const std::string &name)
{
  return strstr (math_functions, (" " + name + " ").c_str ()) != nullptr;
}

std::string
legal_name (const std::string &name)
{
  std::string legal;
  for (unsigned char each : name)
    if (each < 128 && isalnum (each))
      legal += static_cast<char> (each);
    else if (!legal.empty () && legal.back () != '_')
      legal += '_';
  if (legal.empty () || isdigit (legal[0]))
    legal = "v" + legal;
  return is_reserved (legal) ? legal + "_" : legal;
}

}
