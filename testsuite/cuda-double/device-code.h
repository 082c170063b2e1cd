/* SPDX-License-Identifier: GPL-3.0-or-later */

/* CUDA's device language, for compile-kernels: what lets a host compiler take
   the source of kernels.  */

#ifndef CUDA_DOUBLE_DEVICE_CODE_H
#define CUDA_DOUBLE_DEVICE_CODE_H

#include "threads.h"

/* Each source goes in a namespace, where it could not include these.  */
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <type_traits>
#include <utility>

#define __global__
#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__ ((aligned (bytes)))
/* One block runs at a time.  */
#define __shared__ __attribute__ ((section ("cuda_shared"))) static

/* The linker defines these if there is such a section.  */
extern "C" char __start_cuda_shared[]
    __attribute__ ((weak, visibility ("hidden")));
extern "C" char __stop_cuda_shared[]
    __attribute__ ((weak, visibility ("hidden")));

#define threadIdx (::fake_cuda::thread_index)
#define blockIdx (::fake_cuda::block_index)
#define blockDim (::fake_cuda::block_size)
#define gridDim (::fake_cuda::grid_size)
constexpr int warpSize = fake_cuda::warp_size;

#define VECTOR_TYPES(name, T)                                                  \
  struct alignas (2 * sizeof (T)) name##2 { T x, y; };                         \
  struct name##3 { T x, y, z; };                                               \
  struct alignas (sizeof (T) < 4 ? 4 * sizeof (T) : 16) name##4                \
  {                                                                            \
    T x, y, z, w;                                                              \
  };                                                                           \
  inline name##2 make_##name##2(T x, T y) { return { x, y }; }                 \
  inline name##3 make_##name##3(T x, T y, T z) { return { x, y, z }; }         \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return { x, y, z, w }; }

VECTOR_TYPES (char, signed char)
VECTOR_TYPES (uchar, unsigned char)
VECTOR_TYPES (short, short)
VECTOR_TYPES (ushort, unsigned short)
VECTOR_TYPES (int, int)
VECTOR_TYPES (uint, unsigned)
VECTOR_TYPES (long, long)
VECTOR_TYPES (ulong, unsigned long)
VECTOR_TYPES (longlong, long long)
VECTOR_TYPES (ulonglong, unsigned long long)
VECTOR_TYPES (float, float)
VECTOR_TYPES (double, double)

template <typename A, typename B>
auto
min (A a, B b) -> decltype (a + b)
{
  using T = decltype (a + b);
  if constexpr (std::is_floating_point_v<T>)
    return fmin (T (a), T (b));
  return T (b) < T (a) ? T (b) : T (a);
}

template <typename A, typename B>
auto
max (A a, B b) -> decltype (a + b)
{
  using T = decltype (a + b);
  if constexpr (std::is_floating_point_v<T>)
    return fmax (T (a), T (b));
  return T (a) < T (b) ? T (b) : T (a);
}

#define INTRINSIC(Result, name, Parameter, value)                              \
  inline Result name (Parameter x) { return value; }
#define REINTERPRETATION(To, name, From)                                       \
  INTRINSIC (To, name, From, __builtin_bit_cast(To, x))

INTRINSIC (int, __popc, unsigned, __builtin_popcount (x))
INTRINSIC (int, __popcll, unsigned long long, __builtin_popcountll (x))
INTRINSIC (int, __clz, int, x ? __builtin_clz (x) : 32)
INTRINSIC (int, __clzll, long long, x ? __builtin_clzll (x) : 64)
REINTERPRETATION (float, __uint_as_float, unsigned)
REINTERPRETATION (float, __int_as_float, int)
REINTERPRETATION (unsigned, __float_as_uint, float)
REINTERPRETATION (int, __float_as_int, float)
REINTERPRETATION (double, __longlong_as_double, long long)
REINTERPRETATION (long long, __double_as_longlong, double)

template <typename T>
T
__ldg (const T *address)
{
  return *address;
}

/* Threads take turns only where they wait, so any update is atomic.  */
#define ATOMIC(name, result)                                                   \
  template <typename T> T name (T *address, std::common_type_t<T> value)       \
  {                                                                            \
    [[maybe_unused]] T old = *address;                                         \
    return std::exchange (*address, result);                                   \
  }

ATOMIC (atomicAdd, old + value)
ATOMIC (atomicSub, old - value)
ATOMIC (atomicAnd, old &value)
ATOMIC (atomicOr, old | value)
ATOMIC (atomicXor, old ^ value)
ATOMIC (atomicMin, min (old, value))
ATOMIC (atomicMax, max (old, value))
ATOMIC (atomicExch, value)

/* In global memory, a GPU takes subnormal operands and results for zeros.  */
inline float
atomicAdd (float *address, float value)
{
  auto *byte = reinterpret_cast<char *> (address);
  bool is_shared = byte >= __start_cuda_shared && byte < __stop_cuda_shared;
  auto flush = [=] (float x) {
    return !is_shared && fabsf (x) < FLT_MIN ? copysignf (0, x) : x;
  };
  return std::exchange (*address, flush (flush (*address) + flush (value)));
}

template <typename T>
T
atomicCAS (T *address, std::common_type_t<T> expected,
           std::common_type_t<T> value)
{
  return *address == expected ? std::exchange (*address, value) : *address;
}

inline void
__threadfence ()
{
}

inline void
__syncthreads ()
{
  fake_cuda::synchronize_block ();
}

inline void
__syncwarp (unsigned mask = ~0U)
{
  fake_cuda::exchange_in_warp (mask, 0, 0);
}

namespace fake_cuda
{

/* The VALUE of the lane at POSITION in this one's group of WIDTH, or its own if
   there is no such lane.  */
template <typename T>
T
shuffle (unsigned mask, T value, unsigned position, unsigned width)
{
  static_assert (sizeof value <= sizeof (uint64_t));
  unsigned lane = current_lane ();
  uint64_t bits = 0;
  __builtin_memcpy (&bits, &value, sizeof value);
  bits = exchange_in_warp (
      mask, bits, position < width ? lane - lane % width + position : lane);
  __builtin_memcpy (&value, &bits, sizeof value);
  return value;
}

} // namespace fake_cuda

#define SHUFFLE(name, position)                                                \
  template <typename T>                                                        \
  T name (unsigned mask, T value, unsigned operand, unsigned width = warpSize) \
  {                                                                            \
    [[maybe_unused]] unsigned own = fake_cuda::current_lane () % width;        \
    return fake_cuda::shuffle (mask, value, position, width);                  \
  }

SHUFFLE (__shfl_sync, operand % width)
SHUFFLE (__shfl_down_sync, own + operand)
SHUFFLE (__shfl_up_sync, own - operand)
SHUFFLE (__shfl_xor_sync, own ^ operand)

#undef ATOMIC
#undef INTRINSIC
#undef REINTERPRETATION
#undef SHUFFLE
#undef VECTOR_TYPES

namespace fake_cuda
{

template <auto Kernel, typename... Parameters, size_t... Index>
bool
offer (const char *name, std::index_sequence<Index...>)
{
  static const kernel_parameter parameters[]
      = { { sizeof (Parameters), std::is_pointer_v<Parameters> }..., {} };
  auto run = [] ([[maybe_unused]] void **arguments) {
    Kernel (*static_cast<Parameters *> (arguments[Index])...);
  };
  add_host_kernel ({ name, run, sizeof...(Parameters), parameters,
                     __start_cuda_shared, __stop_cuda_shared });
  return true;
}

/* Tell the double of Kernel, whose NAME and type are the arguments.  */
template <auto Kernel, typename... Parameters>
bool
offer (const char *name, void (*) (Parameters...))
{
  return offer<Kernel, Parameters...> (
      name, std::index_sequence_for<Parameters...> ());
}

} // namespace fake_cuda

#endif
