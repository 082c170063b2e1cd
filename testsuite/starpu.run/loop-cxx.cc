/* Parallel loops over containers, in members, templates and lambdas; and their
   exceptions.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options "-g -Wall -Wextra -Werror -pthread" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/check.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <complex>
#include <deque>
#include <map>
#include <mutex>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

static const int size = 20011;

template <typename Container>
static void
show (const char *name, const Container &all)
{
  double hash = 0;
  for (const auto &each : all)
    hash = hash * 0.999 + each;
  printf ("%s %a\n", name, hash);
}

struct body
{
  double mass, speed;
  double
  energy () const
  {
    return mass * speed * speed;
  }
};

class system_of_bodies
{
public:
  explicit system_of_bodies (int n) : m_bodies (n), m_bins (10)
  {
#pragma starpu parallel
    for (int i = 0; i < n; i++)
      m_bodies[i] = { 1.0 + i % 4, i % 100 / 4.0 };
  }
  virtual ~system_of_bodies () {}

  void
  measure ()
  {
#pragma starpu parallel
    for (const body &each : m_bodies)
      {
        m_energy += each.energy ();
        m_fastest = std::max (m_fastest, each.speed);
        m_bins[static_cast<int> (each.speed) % 10]++;
      }
    printf ("%a %a\n", m_energy, m_fastest);
    show ("bins", m_bins);
  }

private:
  std::vector<body> m_bodies;
  std::vector<int> m_bins;
  double m_energy = 1, m_fastest = 0;
};

template <typename T>
static T
dot (const std::vector<T> &a, const std::vector<T> &b)
{
  T sum = T ();
#pragma starpu parallel
  for (std::size_t i = 0; i < a.size (); ++i)
    sum += a[i] * b[i];
  return sum;
}

template <typename Function>
static void
for_all (int n, Function function)
{
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    function (i);
}

static std::vector<double>
containers ()
{
  std::vector<double> v (size);
  std::deque<int> queue (size, 2);
  int plain[3000] = {};
#pragma starpu parallel
  for (auto i = v.begin (); i != v.end (); ++i)
    *i = i - v.begin ();
#pragma starpu parallel
  for (double &each : v)
    each = each / 2 + 1;
#pragma starpu parallel
  for (auto i = v.rbegin (); i < v.rend (); i++)
    *i += 1;
#pragma starpu parallel
  for (auto &each : plain)
    each += 3;
#pragma starpu parallel
  for (std::size_t i = 0; i < queue.size (); i++)
    queue[i] += i;
  std::vector<std::pair<int, std::string>> pairs (size, { 1, "ab" });
#pragma starpu parallel
  for (auto &[number, text] : pairs)
    number += text.size ();
  long letters = 0;
#pragma starpu parallel
  for (auto copy : pairs)
    letters += copy.first + (copy.second += "c").size ();
#pragma starpu parallel
  for (int &each : queue)
    each *= letters % 7;
  show ("vector", v);
  show ("array", plain);
  show ("deque", queue);

  std::array<double, 4> scratch;
  std::vector<std::vector<int>> rows (300);
  std::vector<std::string> names (size);
#pragma starpu parallel
  for (int i = 0; i < size; i++)
    {
      for (int k = 0; k < 4; k++)
        scratch[k] = i * k;
      std::vector<double> own (scratch.begin (), scratch.end ());
      names[i] = "n" + std::to_string (i);
      auto twice = [&] (double x) { return 2 * x + own[1]; };
      v[i] = twice (std::accumulate (own.begin (), own.end (), 0.0))
             + names[i].size ();
      if (i < 300)
        rows[i].push_back (i);
    }
  show ("row", rows[299]);
  return v;
}

static void
totals (const std::vector<double> &v)
{
  std::complex<double> wave = 1;
  double least = 1e300;
  std::size_t where = 0;
  bool all = true;
  std::atomic<int> odd (0);
  std::mutex lock;
  std::map<int, int> seen;
  long guarded = 0;
#pragma starpu parallel
  for (std::size_t i = 0; i < v.size (); i++)
    {
      wave += std::complex<double> (v[i], i);
      if (v[(i + 9) % v.size ()] < least)
        {
          least = v[(i + 9) % v.size ()];
          where = i;
        }
      all &= v[i] > 4;
      odd += i % 2;
      std::lock_guard<std::mutex> held (lock);
      seen[i % 3]++;
      guarded += i;
    }
  printf ("%a %a %a %zu %d %d %d %ld\n", wave.real (), wave.imag (), least,
          where, all, odd.load (), seen[2], guarded);
}

static void
exceptions (int first_bad)
{
  long sum = 0;
  try
    {
#pragma starpu parallel
      for (int i = 0; i < size; i++)
        {
          std::string name = "iteration " + std::to_string (i);
          if (i >= first_bad && i % 3 == 0)
            throw std::runtime_error (name);
          try
            {
              if (i % 1000 == 1)
                throw i;
            }
          catch (int)
            {
              continue;
            }
          sum += i;
        }
    }
  catch (const std::exception &error)
    {
      puts (error.what ());
    }
  printf ("%ld\n", sum);
}

int
main ()
{
  system_of_bodies (size).measure ();
  std::vector<double> v = containers ();
  show ("result", v);
  totals (v);
  printf ("%d %a\n",
          dot (std::vector<int> (size, 2), std::vector<int> (size, 3)),
          dot (v, std::vector<double> (size, 0.5)));

  int shift = 5;
  for_all (size, [&] (int i) { v[i] += shift; });
  auto scale = [&v, shift] (double by) {
#pragma starpu parallel
    for (int i = 0; i < size; i++)
      v[i] = v[i] * by + shift;
  };
  scale (0.25);
  show ("lambdas", v);

  for (int first_bad : { 0, 7, 10000, size - 3, size })
    exceptions (first_bad);
}
