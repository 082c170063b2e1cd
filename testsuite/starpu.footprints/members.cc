// SPDX-License-Identifier: GPL-3.0-or-later
// The footprints of members and lambdas have the elements that they use.
// { dg-options "-std=c++17" }
// { dg-no-oracle }
// { dg-set-target-env-var STARPU_GCC_GRAIN "late" }

#include "aux/order.h"

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

struct shape
{
  virtual ~shape () = default;
  TASK virtual void paint (int) {}
};

class canvas : public shape
{
public:
  int &at (int i, int j) { return cells[i * width + j]; }

  TASK void
  paint (int row) override
  {
    COUNT_CALL ();
    for (int j = 0; j < width; j++)
      at (row, j) = 1;
  }

  TASK void operator() (size_t lo, size_t hi);

  // An index that is read from memory stays inside its vector.
  TASK void
  gather (int k, int &out) const
  {
    COUNT_CALL ();
    for (int i = 0; i < k; i++)
      out += cells[order[i]];
  }

  int width = 8;
  std::vector<int> cells = std::vector<int> (64), order = { 5, 1, 9 };
  std::vector<std::vector<int>> jagged = { { 1 }, { 2, 3 }, { 4 } };
  std::string name = "a name that is too long to be kept inside";
};

void
canvas::operator() (size_t lo, size_t hi)
{
  COUNT_CALL ();
  for (size_t i = lo; i < hi; i++)
    std::sort (jagged[i].begin (), jagged[i].end ());
}

TASK static void
append (std::vector<int> &to, int value)
{
  COUNT_CALL ();
  to.push_back (value);
}

TASK static void
rename_to (canvas &changed, const std::string &name)
{
  COUNT_CALL ();
  changed.name = name;
}

int
main ()
{
  auto made = std::make_unique<canvas> ();
  canvas &c = *made;
  shape *volatile base = &c;
  base->paint (1);
  c.paint (2);
  READING_RUNS (c.cells[24], 0);
  READING_RUNS (c.cells[23], 1);
  READING_RUNS (c.cells[8], 1);

  c (0, 2);
  READING_RUNS (c.jagged[2][0], 0);
  READING_RUNS (c.jagged[1][1], 1);

  int sum = 0;
  c.gather (3, sum);
  WRITING_RUNS (c.jagged[0][0], 0);
  WRITING_RUNS (c.cells[63], 1);
  CHECK (sum == 1);

  for (int b = 0; b < 64; b += 16)
    [&c, b] (int n) TASK {
      COUNT_CALL ();
      std::fill_n (c.cells.begin () + b, n, b);
    }(16);
  HAVE_RUN (0);
  CHECK (c.cells[17] == 16);
  HAVE_RUN (1);
  WRITING_RUNS (c.cells, 3);

  std::vector<int> grown;
  append (grown, 4);
  READING_RUNS (c.cells[0], 0);
  append (grown, 5);
  CHECK (grown.size () == 2 && grown[1] == 5);
  HAVE_RUN (2);

  std::string name = "short";
  rename_to (c, name);
  READING_RUNS (c.cells[0], 0);
  CHECK (c.name == "short");
  HAVE_RUN (1);
}
