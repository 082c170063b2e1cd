/* What cannot be a C++ task's parameter, and what to write instead.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options "-std=c++20 -Wuseless-cast -Wold-style-cast -Wcast-qual" } */

#include <array>
#include <list>
#include <map>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#define TASK __attribute__ ((task))
struct owner
{
  ~owner ();
};
struct pinned
{
  pinned ();
  pinned (pinned &&) = delete;
};
struct shape
{
  virtual void draw ();
};
struct holder
{
  std::span<int> items;
};
struct later;

TASK void a (owner &x);
TASK void b (const shape &x);
TASK void c (std::vector<int> &&x);
TASK void d (std::vector<bool> &x);
TASK void e (std::vector<std::vector<int>> &x);
TASK void f (std::span<owner> x);
TASK void g (owner (&x)[2]);
TASK void h (pinned x) {} /* { dg-error "unique_ptr" } */
TASK void i (later &x);
TASK void j (std::span<int> &x);
TASK void k (std::vector<int> *x);
TASK void l (__attribute__ ((output)) std::span<const int> x); /* { dg-error "is const" } */
TASK void m (__attribute__ ((output)) std::vector<int> x); /* { dg-error "is a value" } */
TASK void n (std::string_view x);
TASK void o (std::initializer_list<int> x);
TASK void wide (const std::wstring_view &x);
TASK void list (const std::initializer_list<int> &x);
TASK void literal (__attribute__ ((untracked)) std::string_view x);
TASK void p (const holder &x);
TASK void q (std::vector<int *> &x);
TASK void r (std::span<std::span<int>> x);
TASK void s (__attribute__ ((untracked)) owner &x, __attribute__ ((untracked)) holder y, void (&f) ());

struct table
{
  std::string name;
  std::vector<holder> rows;
};
struct tree
{
  std::vector<tree> children;
  std::unique_ptr<holder> own;
};
TASK void spans (std::vector<std::span<int>> x);
TASK void pointers (std::list<std::vector<int *>> x);
TASK void views (std::map<int, std::string_view> x);
TASK void mixed (std::tuple<std::string, int *> x);
TASK void member (table x);
TASK void owning (std::map<std::string, std::vector<int>> x, tree y, std::pmr::string z);
TASK void marked (__attribute__ ((untracked)) std::vector<int *> x);

template <typename T>
TASK void generic (T &x) {}
template <typename F>
TASK void call (F f) {}

void
use (owner &o, int n, const std::vector<int> &v, volatile int *port)
{
  generic (o);
  call ([&] { return n; });
  static const int table[2] = { 1, 2 };
#pragma starpu register table
#pragma starpu unregister table
#pragma starpu wait v
#pragma starpu wait port, 1
#pragma starpu wait n /* { dg-error "pointer or an array" } */
#pragma starpu wait[&] { return port; }(), 1
}
