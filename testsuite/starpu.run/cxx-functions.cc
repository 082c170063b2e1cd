/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Plain tasks, called from all that C++ adds.  */
/* { dg-do run } */

#include "aux/heap-census.h"
#include <stdexcept>
#include <thread>
#include <vector>

static int finished;

[[starpu::task]] static void
add (int *values, int n, int amount = 1)
{
  linger ();
  for (int i = 0; i < n; i++)
    values[i] += amount;
  __atomic_add_fetch (&finished, 1, __ATOMIC_SEQ_CST);
}

enum class sign : char
{
  plus,
  minus
};

extern "C" [[starpu::task]] void
with_c_linkage ([[starpu::output]] int *cell, sign s, int,
                decltype (nullptr)) noexcept
{
  std::vector<int> local (3, 7);
  try
    {
      (void)local.at (3);
    }
  catch (const std::out_of_range &)
    {
      *cell = [&] { return s == sign::minus ? -local[0] : local[0]; }();
    }
}

[[starpu::task]] void doubled (int *cell);

[[starpu::task_implementation ("cpu", doubled)]] void
doubled_cpu (int *cell)
{
  *cell *= 2;
}

#ifndef STARPU_GCC_PLUGIN
#define doubled doubled_cpu
#endif

class registered_vector
{
public:
  explicit registered_vector (std::vector<int> &v) : m_vector (v)
  {
#pragma starpu register this->m_vector.data(), m_vector.size()
  }

  ~registered_vector ()
  {
#pragma starpu unregister m_vector.data()
  }

private:
  std::vector<int> &m_vector;
};

template <typename T, int Count>
static T
sum_in_template (int n)
{
  [[starpu::registered, starpu::heap_allocated]] T scoped[Count] = {};
  std::vector<T> storage (n);
  T *pointer = storage.data ();
  /* clang-format off */
#pragma starpu register static_cast<T *> (pointer), std::min<int> (n, 100)
  /* clang-format on */
  add (scoped, Count, 2);
  add (pointer, n, 3);
#pragma starpu unregister pointer
#pragma starpu acquire scoped
  T sum = scoped[Count - 1] + pointer[n - 1];
#pragma starpu release scoped
  return sum;
}

static void
check_exception_leaves_scope ()
{
  finished = 0;
  try
    {
      int values[N] __attribute__ ((registered, heap_allocated)) = { 0 };
      auto submit = [&] { add (values, N); };
      submit ();
      CHECK_HEAP (1);
      throw 1;
    }
  catch (int)
    {
      CHECK (finished == 1);
      CHECK_HEAP (0);
    }
}

static void
use_from_thread ()
{
  std::vector<int> v (4, 10);
  {
    registered_vector guard (v);
    with_c_linkage (&v[3], sign::minus, 0, nullptr);
    add (v.data (), 4);
    doubled (v.data ());
  }
  CHECK (v[0] == 22 && v[1] == 11 && v[3] == -6);
}

/* Tasks work before `main' and after it.  */
static struct outside_main
{
  outside_main () { use_from_thread (); }
  ~outside_main () { use_from_thread (); }
} instance;

int
main ()
{
  START_HEAP_CENSUS ();
  CHECK ((sum_in_template<int, 3> (4) == 5));
  CHECK ((sum_in_template<int, N> (2) == 5));
  check_exception_leaves_scope ();
  std::thread other (use_from_thread);
  use_from_thread ();
  other.join ();
}
