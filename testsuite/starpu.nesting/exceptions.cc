// SPDX-License-Identifier: GPL-3.0-or-later
// An exception passes up through the tasks that have called its own.

#include <atomic>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <unistd.h>
#include <vector>

#define TASK __attribute__ ((task)) static

static std::atomic<int> alive;

struct counted
{
  counted () { alive++; }
  counted (const counted &) { alive++; }
  ~counted () { alive--; }
  long value = 1;
};

static void
check (int n)
{
  if (n % 37 == 30)
    throw std::runtime_error (std::to_string (n));
}

TASK long
sum (int lo, int hi)
{
  if (hi - lo == 1)
    return check (lo), lo;
  return sum (lo, (lo + hi) / 2) + sum ((lo + hi) / 2, hi);
}

TASK counted
build (int lo, int hi)
{
  if (hi - lo == 1)
    return check (lo), counted ();
  counted a = build (lo, (lo + hi) / 2);
  counted b = build ((lo + hi) / 2, hi);
  a.value += b.value;
  return a;
}

TASK void
fill (int *x, int lo, int hi)
{
  if (hi - lo == 1)
    return check (x[lo] = lo);
  fill (x, lo, (lo + hi) / 2);
  fill (x, (lo + hi) / 2, hi);
  x[lo] += x[hi - 1];
}

TASK long
recover (int lo, int hi)
{
  long total = 0;
  for (int i = lo; i < hi; i += 10)
    try
      {
        total += sum (i, i + 10);
      }
    catch (const std::runtime_error &error)
      {
        total += 1000000 * std::stol (error.what ());
      }
  return total;
}

TASK long
throws_too (int n)
{
  long first = sum (0, n);
  if (n > 0)
    throw std::runtime_error ("later");
  return first;
}

struct sums
{
  counted owner;
  long *parts;
};

TASK sums
fill_in (long *parts, int n)
{
  sums made;
  made.parts = parts;
  parts[0] = sum (0, n);
  return made;
}

// In these a later call builds its object, and then an earlier one throws.
static void
throw_late ()
{
  usleep (3000);
  throw std::runtime_error ("late");
}

TASK counted slow_object () { return throw_late (), counted (); }
TASK long slow_number () { return throw_late (), 0; }
TASK counted quick_object (int n) { return check (n), counted (); }
static long value_of (const counted &object) { return object.value; }

TASK counted
in_local ()
{
  counted a = slow_object ();
  counted b = quick_object (0);
  a.value += b.value;
  return a;
}

TASK counted
in_result ()
{
  counted a = slow_object ();
  return quick_object (0);
}

TASK counted
in_temporary (int n)
{
  long first = slow_number ();
  long second = n ? value_of (quick_object (0)) : 0;
  counted made;
  made.value = first + second;
  return made;
}

struct two
{
  counted first, second;
};

TASK two
in_members ()
{
  counted a = slow_object ();
  return { quick_object (0), quick_object (1) };
}

template <typename Body>
static void
attempt (Body body)
{
  try
    {
      printf ("%ld\n", body ());
    }
  catch (const std::runtime_error &error)
    {
      printf ("caught %s\n", error.what ());
    }
}

int
main ()
{
  std::vector<int> x (200);
  for (int n : { 30, 200 })
    {
      attempt ([=] { return sum (0, n); });
      attempt ([=] { return sum (0, 20) + sum (20, n) + sum (0, 5); });
      attempt ([=] { counted a = build (0, n), b = build (0, 3); return a.value + b.value; });
      attempt ([&] {
        fill (x.data (), 0, n);
#pragma starpu wait
        return (long) x[0];
      });
      attempt ([=] { return recover (0, n); });
      attempt ([=] { return throws_too (n); });
      attempt ([=] { long part; return *fill_in (&part, n).parts; });
    }
  attempt ([] { return in_local ().value; });
  attempt ([] { return in_result ().value; });
  attempt ([] { return in_temporary (1).value; });
  // GCC 11 itself does not destroy an aggregate that is only partly built.
#if __GNUC__ >= 12
  attempt ([] { return in_members ().second.value; });
#endif
  printf ("%d\n", alive.load ());
}
