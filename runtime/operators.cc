/* The arithmetic of reductions.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "operators.h"

#include <algorithm>
#include <complex>
#include <limits>

namespace starpu_gcc
{

namespace
{

template <typename T, int OPERATOR>
T
identity ()
{
  using limits = std::numeric_limits<T>;
  if constexpr (OPERATOR == STARPU_GCC_MULTIPLY)
    return T (1);
  else if constexpr (OPERATOR == STARPU_GCC_MIN)
    return limits::has_infinity ? limits::infinity () : limits::max ();
  else if constexpr (OPERATOR == STARPU_GCC_MAX)
    return limits::has_infinity ? -limits::infinity () : limits::min ();
  else if constexpr (OPERATOR == STARPU_GCC_AND)
    return static_cast<T> (-1);
  else
    /* Only a negative zero leaves both zeros as they are.  */
    return -T (0);
}

template <typename T, int OPERATOR>
T
apply (T a, T b)
{
  T result;
  constexpr bool wraps = std::is_integral_v<T> && !std::is_same_v<T, bool>;
  if constexpr (OPERATOR == STARPU_GCC_ADD && wraps)
    __builtin_add_overflow (a, b, &result);
  else if constexpr (OPERATOR == STARPU_GCC_MULTIPLY && wraps)
    __builtin_mul_overflow (a, b, &result);
  else if constexpr (OPERATOR == STARPU_GCC_ADD)
    result = a + b;
  else if constexpr (OPERATOR == STARPU_GCC_AND
                     || (OPERATOR == STARPU_GCC_MULTIPLY
                         && std::is_same_v<T, bool>))
    result = a & b;
  else if constexpr (OPERATOR == STARPU_GCC_MULTIPLY)
    result = a * b;
  else if constexpr (OPERATOR == STARPU_GCC_MIN)
    result = std::min (a, b);
  else if constexpr (OPERATOR == STARPU_GCC_MAX)
    result = std::max (a, b);
  else if constexpr (OPERATOR == STARPU_GCC_OR)
    result = a | b;
  else
    result = a ^ b;
  return result;
}

template <typename T, int OPERATOR>
reduction_operator
make ()
{
  return { [] (void *elements, size_t count) {
            std::fill_n (static_cast<T *> (elements), count,
                         identity<T, OPERATOR> ());
          },
           [] (void *into, const void *from, size_t count) {
             T *total = static_cast<T *> (into);
             std::transform (total, total + count,
                             static_cast<const T *> (from), total,
                             apply<T, OPERATOR>);
           } };
}

template <typename T>
reduction_operator
for_type (int operation)
{
  if constexpr (std::is_integral_v<T>)
    {
      if (operation == STARPU_GCC_AND)
        return make<T, STARPU_GCC_AND> ();
      if (operation == STARPU_GCC_OR)
        return make<T, STARPU_GCC_OR> ();
      if (operation == STARPU_GCC_XOR)
        return make<T, STARPU_GCC_XOR> ();
    }
  if constexpr (std::is_arithmetic_v<T>)
    {
      if (operation == STARPU_GCC_MIN)
        return make<T, STARPU_GCC_MIN> ();
      if (operation == STARPU_GCC_MAX)
        return make<T, STARPU_GCC_MAX> ();
    }
  return operation == STARPU_GCC_ADD ? make<T, STARPU_GCC_ADD> ()
                                     : make<T, STARPU_GCC_MULTIPLY> ();
}

/* The operator for whichever of the types has PARAMETER's element size.  */
template <typename T, typename... Larger>
reduction_operator
for_size (const starpu_gcc_parameter &parameter)
{
  if constexpr (sizeof...(Larger) > 0)
    if (parameter.element_size != sizeof (T))
      return for_size<Larger...> (parameter);
  return for_type<T> (parameter.reduction_operator);
}

}

reduction_operator
find_operator (const starpu_gcc_parameter &parameter)
{
  switch (parameter.reduction_number)
    {
    case STARPU_GCC_SIGNED:
      return for_size<int8_t, int16_t, int32_t, int64_t> (parameter);
    case STARPU_GCC_UNSIGNED:
      return for_size<uint8_t, uint16_t, uint32_t, uint64_t> (parameter);
    case STARPU_GCC_BOOLEAN:
      return for_size<bool> (parameter);
    case STARPU_GCC_REAL:
      return for_size<float, double, long double> (parameter);
    default:
      return for_size<std::complex<float>, std::complex<double>,
                      std::complex<long double>> (parameter);
    }
}

}
