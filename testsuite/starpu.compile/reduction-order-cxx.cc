// Which C++ bodies get private copies of a reduction, and which run in order.
// SPDX-License-Identifier: GPL-3.0-or-later
// { dg-options "-std=c++20 -fplugin-arg-starpu-verbose -w" }

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdio>
#include <mutex>
#include <numeric>
#include <span>
#include <vector>

#define TASK [[starpu::task]] void
#define REDUCE(operator) [[starpu::reduction (operator)]]
using floats = std::span<const float>;

float unseen (float);
void update (std::span<float>);
void inspect (const float *);
extern std::mutex mutex;
extern int running;

template <typename T> const T &greater (const T &a, const T &b) { return a < b ? b : a; }
struct totals { double sum; int n; void add (double v) { sum += v; n++; } };
struct resetter { float &r; ~resetter () { r = 0; } }; // { dg-message "in_destructor.* run in order" }
struct base { virtual void f (float &s) { s = 1; } };
static void descend (int n, float &s) { if (n) descend (n - 1, s); else s += 1; if (n == 3) s = 0; } // { dg-message "recurses.* run in order" }

TASK most (floats x, REDUCE ("max") float &m) { for (float v : x) m = std::max (m, v); } // { dg-bogus "run in order" }
TASK local_most (floats x, REDUCE ("max") float &m) { float t = m; for (size_t i = 0; i < x.size (); i++) t = std::max (t, unseen (x[i])); m = t; } // { dg-bogus "run in order" }
TASK nested_extremes (floats x, REDUCE ("min") float &m) { for (size_t i = 1; i < x.size (); i++) m = std::min (m, std::max (x[i], x[i-1])); } // { dg-bogus "run in order" }
TASK own_maximum (floats x, REDUCE ("max") float &m) { for (auto &v : x) m = greater (m, v); } // { dg-bogus "run in order" }
TASK by_fmax (floats x, REDUCE ("max") double &m) { for (auto v : x) m = std::fmax (m, v); } // { dg-bogus "run in order" }
TASK spreads_nan (floats x, REDUCE ("max") float &m) { for (auto v : x) if (std::isnan (v) || v > m) m = v; } // { dg-bogus "run in order" }
TASK largest_element (floats x, REDUCE ("max") float &m) { if (!x.empty ()) m = std::max (m, *std::max_element (x.begin (), x.end ())); } // { dg-bogus "run in order" }
TASK accumulates (const std::vector<float> &x, REDUCE ("+") double &s) { s = std::accumulate (x.begin (), x.end (), s); } // { dg-bogus "run in order" }
TASK multiplies (const std::vector<float> &x, REDUCE ("*") float &s) { s = std::accumulate (x.begin (), x.end (), s, std::multiplies<> ()); } // { dg-bogus "run in order" }
TASK by_lambda (floats x, REDUCE ("+") float &s) { std::for_each (x.begin (), x.end (), [&] (float v) { s += unseen (v); }); } // { dg-bogus "run in order" }
TASK folds (floats x, REDUCE ("max") float &s) { s = std::accumulate (x.begin (), x.end (), s, [] (float a, float b) { return std::max (a, b); }); } // { dg-bogus "run in order" }
TASK histogram (floats x, REDUCE ("+") std::vector<int> &h) { for (float v : x) h[int (unseen (v)) % h.size ()]++; } // { dg-bogus "run in order" }
TASK adds_arrays (floats x, REDUCE ("+") std::span<float> h) { std::transform (h.begin (), h.end (), x.begin (), h.begin (), std::plus<> ()); } // { dg-bogus "run in order" }
TASK most_of_each (floats x, REDUCE ("max") std::span<float> h) { for (size_t i = 0; i < h.size (); i++) h[i] = std::max (h[i], x[i]); } // { dg-bogus "run in order" }
TASK complex_sum (std::span<const std::complex<double>> x, REDUCE ("+") std::complex<double> &s) { auto t = s; for (auto &v : x) t = t + v; s = t; } // { dg-bogus "run in order" }
TASK in_object (floats x, REDUCE ("+") double &s) { totals a{ s, 0 }; for (auto v : x) a.add (v); s = a.sum; } // { dg-bogus "run in order" }
TASK beside_lock (floats x, REDUCE ("+") std::span<float> s) { { std::lock_guard<std::mutex> g (mutex); running++; } for (auto v : x) s[0] += v; } // { dg-bogus "run in order" }
TASK beside_sort (floats x, REDUCE ("+") std::span<float> s) { std::vector<float> t (x.begin (), x.end ()); std::sort (t.begin (), t.end ()); s[0] += t[0]; } // { dg-bogus "run in order" }
TASK hands_on (REDUCE ("+") std::span<float> s) { update (s); } // { dg-bogus "run in order" }
TASK by_case (floats x, REDUCE ("+") std::span<int> h) { for (float v : x) switch ((int) v) { case 0: h[0]++; break; case 1: h[1]--; default: h[2] += 3; } } // { dg-bogus "run in order" }
TASK any (floats x, REDUCE ("|") bool &b) { for (float v : x) if (v > 0) { b = true; return; } } // { dg-bogus "run in order" }
TASK both_extremes (floats x, REDUCE ("min") float &lo, REDUCE ("max") float &hi) { for (float v : x) { if (v < lo) lo = v; if (v > hi) hi = v; } } // { dg-bogus "run in order" }

TASK else_between (floats x, REDUCE ("min") float &lo, REDUCE ("max") float &hi) { for (float v : x) { if (v < lo) lo = v; else if (v > hi) hi = v; } } // { dg-message "run in order" }
TASK clamps (floats x, REDUCE ("+") float &m) { for (float v : x) m = std::clamp (m + v, 0.f, 1.f); } // { dg-message "run in order" }
TASK sorts (REDUCE ("+") std::span<float> s) { std::sort (s.begin (), s.end ()); } // { dg-message "run in order" }
TASK fills (REDUCE ("+") std::vector<int> &s) { std::fill (s.begin (), s.end (), 0); } // { dg-message "run in order" }
TASK copies_array (REDUCE ("+") std::array<float,4> &s) { auto c = s; s[0] += c[1]; } // { dg-message "run in order" }
TASK copies_element (REDUCE ("+") std::vector<float> &s) { std::vector<float> c; c.push_back (s[0]); s[0] += c[0]; } // { dg-message "run in order" }
TASK copies_range (REDUCE ("+") std::span<float> s) { std::vector<float> c (s.begin (), s.end ()); s[0] += c[0]; } // { dg-message "run in order" }
TASK copies_reference (REDUCE ("+") float &s) { std::vector<float> c (3, s); s += c[0]; } // { dg-message "run in order" }
TASK swaps (float a, REDUCE ("+") float &s) { std::swap (a, s); } // { dg-message "run in order" }
TASK scans (REDUCE ("+") std::span<float> s) { std::partial_sum (s.begin (), s.end (), s.begin ()); } // { dg-message "run in order" }
TASK truncates (const std::vector<float> &x, REDUCE ("+") int &s) { s = std::accumulate (x.begin (), x.end (), s); } // { dg-message "run in order" }
TASK reads_elsewhere (REDUCE ("+") float &s) { inspect (&s); } // { dg-message "run in order" }
TASK in_destructor (REDUCE ("+") float &s) { resetter g{ s }; }
TASK by_virtual (REDUCE ("+") float &s) { base b; base *p = &b; p->f (s); } // { dg-message "run in order" }
TASK conjugates (REDUCE ("+") std::complex<double> &s) { s = std::conj (s); } // { dg-message "run in order" }
TASK late_pointer (int c, REDUCE ("+") float &s) { float t = 0, *p = &t; for (int i = 0; i < c; i++) { *p = 1; p = &s; } } // { dg-message "run in order" }
TASK pointer_array (int c, REDUCE ("+") float &s) { float *p[2] = { &s, &s }; *p[c] = 1; } // { dg-message "run in order" }
TASK chosen_pointer (int c, REDUCE ("+") float &s) { float a = s, b = 0, *p = &b; if (c) p = &a; s += *p; } // { dg-message "run in order" }
TASK throws (REDUCE ("max") int &s) { if (s > 3) throw 1; s = std::max (s, 4); } // { dg-message "run in order" }
TASK returns_early (int x, int &y, REDUCE ("max") int &s) { if (s > x) return; s = x; y++; } // { dg-message "run in order" }
TASK counts_records (floats x, int &y, REDUCE ("max") float &s) { int k = 0; for (float v : x) if (v > s) s = v, k++; y = k; } // { dg-message "run in order" }
TASK bounds_loop (int &y, REDUCE ("max") int &s) { for (int i = 0; i < s; i++) y++; } // { dg-message "run in order" }
TASK recurses (int n, REDUCE ("+") float &s) { descend (n, s); }
TASK scans_text (REDUCE ("+") int &s) { sscanf ("1", "%d", &s); } // { dg-message "run in order" }
TASK through_global (REDUCE ("+") int &s) { static int *p; p = &s; *p = 3; } // { dg-message "run in order" }
TASK through_union (REDUCE ("+") int &s) { union { int a; float f; } u; u.a = s; s += (int) u.f; } // { dg-message "run in order" }
TASK continues_in_switch (floats x, int &y, REDUCE ("max") float &s) { for (float v : x) { switch (y) { case 1: if (v <= s) continue; } y++; } } // { dg-message "run in order" }

template <typename T> TASK adds (T x, REDUCE ("+") int &s) { s += x; } // { dg-message "T = float.* run in order" }
// { dg-bogus "T = long.* run in order" "" { target *-*-* } .-1 }
void instantiate (int &s) { adds (1.f, s); adds (1L, s); }
