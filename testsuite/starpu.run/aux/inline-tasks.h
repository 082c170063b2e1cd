/* Tasks that each file which uses them defines.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <memory>

__attribute__ ((task)) inline void
count (int &calls)
{
  static int total;
  struct local
  {
    static int
    next ()
    {
      static int n;
      return ++n;
    }
  };
  calls = 100 * ++total + local::next () + [] {
    static int n;
    return ++n;
  }();
}

template <typename T>
__attribute__ ((task)) void
add (T &sum, std::unique_ptr<T> term)
{
  static T calls;
  sum += *term * ++calls;
}

extern template void add (long &, std::unique_ptr<long>);

struct counter
{
  __attribute__ ((task)) static void
  twice (int &x)
  {
    x *= 2;
  }
  __attribute__ ((task)) static void negate (int &x);
  __attribute__ ((task)) static void
  unused (int &x)
  {
    x = 0;
  }
};

namespace
{
__attribute__ ((task)) void
own (int &x)
{
  static int calls;
  x += ++calls;
}
}

using task_pointer = void (*) (int &);
task_pointer second_file (int &x, long &y);
