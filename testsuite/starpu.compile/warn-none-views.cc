// SPDX-License-Identifier: GPL-3.0-or-later
// Correct bodies that write their buffers by roundabout ways.
// { dg-options "-std=c++20" }
/* { dg-additional-options "-fplugin-arg-starpu-no-warn=unseen,unbounded,serialised" } */

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#define TASK __attribute__ ((task)) void
#define OUT __attribute__ ((output))
using vector = std::vector<float>;
using span = std::span<float>;

TASK counts_down (OUT vector &y) { std::iota (y.rbegin (), y.rend (), 0); y[0]++; }
TASK backwards (span y) { float m = y[0]; for (auto i = y.rbegin (); i != y.rend (); ++i) *i -= m; }
TASK each (vector &y) { float m = y[0]; std::for_each (y.rbegin (), y.rend (), [m] (float &v) { v -= m; }); }
TASK reversed (span y) { float m = y[0]; for (float &v : y | std::views::reverse) v += m; }
TASK moved (span y) { float m = y[0]; *std::make_move_iterator (y.begin ()).base () = m + 1; }
TASK wrapped (span y) { std::ref (y[1]).get () = y[0]; }
TASK maybe (span y) { std::optional<span> o = y; (*o)[1] = y[0]; }

struct cursor
{
  float *at;
  cursor (float *p) : at (p) {}
  cursor (const cursor &other) : at (other.at) {}
};
static cursor next (cursor c) { c.at++; return c; }
TASK copied (span y) { *next (y.data ()).at = y[0]; }

void change (vector &);
void change_elements (const span &);
void change_all (const std::vector<float *> &);
void change_rows (const std::vector<span> &);
void change_at (std::uintptr_t);
void run (const std::function<void ()> &);
void run_stored ();
thread_local span *stored;

TASK by_vector (vector &y) { if (y[0]) change (y); }
TASK by_span (const span &y) { if (y[0]) change_elements (y); }
TASK by_list (span y) { std::vector<float *> all; all.push_back (y.data ()); if (y[0]) change_all (all); }
TASK by_copies (span y) { std::vector<span> all (2, y); if (y[0]) change_rows (all); }
TASK by_initializer (span y) { if (y[0]) change_all ({ y.data () }); }
TASK by_integer (span y) { if (y[0]) change_at (reinterpret_cast<std::uintptr_t> (y.data ()) | 1); }
TASK by_function (span y) { if (y[0]) run ([&] { y[1] = 0; }); }
TASK by_global (span y) { stored = &y; if (y[0]) run_stored (); }
TASK by_swap (vector &y) { vector other (y.size (), y[0]); y.swap (other); }

TASK
by_deleter (span y)
{
  auto finish = [m = y[0]] (float *p) { p[1] = m; };
  std::unique_ptr<float, decltype (finish)> guard (y.data (), finish);
}
