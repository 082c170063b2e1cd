// SPDX-License-Identifier: GPL-3.0-or-later
// A call that destroys what was moved into it follows the earlier calls that
// use that memory.  Under the grain "late" it would otherwise run before them.
// { dg-set-target-env-var STARPU_GCC_GRAIN "late" }
// { dg-set-target-env-var MALLOC_PERTURB_ "165" }

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

struct image
{
  std::vector<int> pixels;
};

struct block
{
  int *data = static_cast<int *> (calloc (1000, sizeof (int)));
  block () = default;
  block (block &&other) : data (other.data) { other.data = nullptr; }
  ~block () { free (data); }
};

template <typename T>
[[starpu::task]] long
sum (const T *x)
{
  long total = 0;
  for (int i = 0; i < 1000; i++)
    total += x[i];
  return total;
}

template <typename T>
[[starpu::task]] int
consume (T)
{
  return 1;
}

template <typename T, typename Owner>
static void
check (const char *name, const T *data, Owner &owner)
{
  long total = sum (data);
  int consumed = consume (std::move (owner));
  printf ("%s %d", name, consumed);
  printf (" %ld\n", total);
}

int
main ()
{
  std::vector<int> numbers (1000, 1);
  check ("vector", numbers.data (), numbers);
  std::string text (1000, 'a');
  check ("string", text.data (), text);
  auto array = std::make_unique<int[]> (1000);
  check ("unique_ptr", array.get (), array);
  image picture{ std::vector<int> (1000, 2) };
  check ("member", picture.pixels.data (), picture);
  std::vector<std::vector<int>> rows (3, std::vector<int> (1000, 3));
  check ("rows", rows[1].data (), rows);
  block own;
  check ("own destructor", own.data, own);
}
