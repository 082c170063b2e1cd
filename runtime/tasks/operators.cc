/* The arithmetic of reductions.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tasks/operators.h"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <complex>
#include <cstring>
#include <limits>

namespace starpu_gcc
{

namespace
{

template <typename T, int OPERATOR>
constexpr bool selects_real
    = std::is_floating_point_v<
          T> && (OPERATOR == STARPU_GCC_MIN || OPERATOR == STARPU_GCC_MAX);

/* The identity where any number replaces a NaN.  Its payload, which every real
   type keeps, tells it from the NaNs that programs make.  */
constexpr float no_value_yet = __builtin_nanf ("0x2d5a3c");

bool
is_no_value_yet (float value)
{
  uint32_t bits;
  uint32_t identity_bits;
  memcpy (&bits, &value, sizeof bits);
  memcpy (&identity_bits, &no_value_yet, sizeof bits);
  return bits == identity_bits;
}

template <typename T, int OPERATOR>
T
identity (int replacements)
{
  using limits = std::numeric_limits<T>;
  if constexpr (selects_real<T, OPERATOR>)
    if (replacements & STARPU_GCC_NUMBER_REPLACES_NAN)
      return no_value_yet;
  if constexpr (OPERATOR == STARPU_GCC_MULTIPLY)
    return T (1);
  else if constexpr (OPERATOR == STARPU_GCC_MIN)
    return limits::has_infinity ? limits::infinity () : limits::max ();
  else if constexpr (OPERATOR == STARPU_GCC_MAX)
    return limits::has_infinity ? -limits::infinity () : limits::min ();
  else if constexpr (OPERATOR == STARPU_GCC_AND)
    return static_cast<T> (-1);
  else
    /* The additive identity that preserves the sign of zero.  It is -0, except
       when rounding downward.  */
    return fegetround () == FE_DOWNWARD ? T (0) : -T (0);
}

/* Whether FOUND becomes the minimum or maximum that was TOTAL.  */
template <int OPERATOR, typename T>
bool
replaces (T total, T found, int replacements)
{
  if (std::isnan (found))
    return !is_no_value_yet (static_cast<float> (found))
           && replacements
                  & (std::isnan (total) ? STARPU_GCC_NAN_REPLACES_NAN
                                        : STARPU_GCC_NAN_REPLACES_NUMBER);
  if (std::isnan (total))
    return replacements & STARPU_GCC_NUMBER_REPLACES_NAN;
  if (found == total)
    return replacements & STARPU_GCC_EQUAL_REPLACES;
  return OPERATOR == STARPU_GCC_MIN ? found < total : found > total;
}

template <typename T, int OPERATOR>
T
apply (T a, T b, int replacements)
{
  T result;
  constexpr bool wraps = std::is_integral_v<T> && !std::is_same_v<T, bool>;
  if constexpr (selects_real<T, OPERATOR>)
    result = replaces<OPERATOR> (a, b, replacements) ? b : a;
  else if constexpr (OPERATOR == STARPU_GCC_ADD && wraps)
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
    result = b && replacements & STARPU_GCC_NONZERO_REPLACES ? b : a | b;
  else
    result = a ^ b;
  return result;
}

template <typename T, int OPERATOR>
reduction_operator
make (const starpu_gcc_parameter &parameter)
{
  return { [] (void *elements, size_t count, int replacements) {
            std::fill_n (static_cast<T *> (elements), count,
                         identity<T, OPERATOR> (replacements));
          },
           [] (void *into, const void *from, size_t count, int replacements) {
             T *total = static_cast<T *> (into);
             std::transform (total, total + count,
                             static_cast<const T *> (from), total,
                             [=] (T a, T b) {
                               return apply<T, OPERATOR> (a, b, replacements);
                             });
           },
           parameter.reduction_replacements };
}

template <typename T>
reduction_operator
for_type (const starpu_gcc_parameter &parameter)
{
  int operation = parameter.reduction_operator;
  if constexpr (std::is_integral_v<T>)
    {
      if (operation == STARPU_GCC_AND)
        return make<T, STARPU_GCC_AND> (parameter);
      if (operation == STARPU_GCC_OR)
        return make<T, STARPU_GCC_OR> (parameter);
      if (operation == STARPU_GCC_XOR)
        return make<T, STARPU_GCC_XOR> (parameter);
    }
  if constexpr (std::is_arithmetic_v<T>)
    {
      if (operation == STARPU_GCC_MIN)
        return make<T, STARPU_GCC_MIN> (parameter);
      if (operation == STARPU_GCC_MAX)
        return make<T, STARPU_GCC_MAX> (parameter);
    }
  return operation == STARPU_GCC_ADD ? make<T, STARPU_GCC_ADD> (parameter)
                                     : make<T, STARPU_GCC_MULTIPLY> (parameter);
}

/* The operator for whichever of the types has PARAMETER's element size.  */
template <typename T, typename... Larger>
reduction_operator
for_size (const starpu_gcc_parameter &parameter)
{
  if constexpr (sizeof...(Larger) > 0)
    if (parameter.element_size != sizeof (T))
      return for_size<Larger...> (parameter);
  return for_type<T> (parameter);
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
