/* The statements of the loop IR.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_STATEMENTS_H
#define STARPU_GCC_KERNELS_STATEMENTS_H

#include "kernels/expressions.h"

#include <memory>

namespace starpu_gcc::ir
{

struct position
{
  /* GCC's location_t for the position.  */
  uint64_t location = 0;
  int line = 0;
  /* For code inside a library, the function that the user called on that line,
     such as "std::copy"; or null.  The text lasts for good.  */
  const char *library_function = nullptr;
};

/* Thrown for code that we cannot make kernels of.  */
struct refusal
{
  position where;
  std::string reason;
};

struct statement;
struct parallel_nest;
struct kernel;
struct tiled_band;
using statements = std::vector<statement>;

enum class action
{
  /* TARGET has no value from here until it is assigned.  */
  declare,
  /* TARGET = VALUE.  */
  assign,
  /* If VALUE, then BODY, else OTHERWISE.  */
  branch,
  /* While VALUE, BODY.  */
  repeat,
  /* BODY for the counter TARGET from VALUE up to LIMIT, which is left out, by
     STEP; or down to it.  The three have 64 bits, BODY does not change them,
     and STEP is positive.  */
  count,
  /* BODY, which an exit with the same LABEL leaves.  */
  block,
  exit,
  /* A check that two compared pointers are into the same buffer.  VALUE must
     fold to true, or the task is refused.  */
  same_buffer,

  /* BODY is one loop, which runs as NEST says.  */
  nest,

  /* On the host: let the scratch handle TARGET have VALUE elements.  */
  allocate,
  /* On the host: queue BODY as the kernel LAUNCHED.  VALUE lists for each
     dimension how many groups there are, and how many work-items in one.  In
     native code, LIMIT is about how many statements it runs.  */
  launch,

  /* In native code: BODY for each of some boxes that make up BAND.  VALUE lists
     the band's parameters, and LIMIT is about how many statements it runs.  */
  tiles,
  /* In a kernel: wait for the group's other work-items.  */
  barrier,
  /* In a kernel: the assignment TARGET = VALUE, as one step.  */
  atomic
};

struct statement
{
  action kind = action::assign;
  position where{};
  expr target{};
  expr value{};
  statements body{};
  statements otherwise{};
  int label = 0;

  expr limit{};
  expr step{};
  bool down = false;
  /* Whether the loop follows `#pragma starpu parallel'.  */
  bool promised = false;
  /* Whether it is proved that no iteration of the loop uses an element of a
     buffer that another writes.  */
  bool is_independent = false;
  /* Whether the branch tests an assumption, which the source might not have
     computed.  */
  bool is_speculative = false;
  /* Whether the loop is the fallback that runs when its counted form would be
     wrong.  */
  bool is_uncountable = false;
  /* How many iterations to ask the device's compiler to unroll, if not 0.  */
  int unrolling = 0;
  /* Whether the assignment must stay on the host, because a launch needs its
     result there.  */
  bool pinned_to_host = false;

  std::shared_ptr<const parallel_nest> nest{};
  std::shared_ptr<const kernel> launched{};
  std::shared_ptr<const tiled_band> band{};

  bool
  is (action wanted) const
  {
    return kind == wanted;
  }

  bool
  is_loop () const
  {
    return kind == action::repeat || kind == action::count;
  }
};

statement declare (expr variable, position where = {});
statement assign (expr target, expr value, position where = {});
statement branch (expr condition, statements body, statements otherwise = {},
                  position where = {});
statement count_up (expr counter, expr first, expr limit, statements body,
                    expr step = number (1));
statement block (int label, statements body);
statement exit_block (int label, position where = {});
int new_label ();

void append (statements &list, statements added);

/* LOOP around another BODY.  */
statement with_body (const statement &loop, statements body);

/* For a counted LOOP: how often it runs; how many iterations come before the
   present one; and its counter after ITERATIONS.  */
expr trip_count (const statement &loop);
expr iteration_number (const statement &loop);
expr counter_after (const statement &loop, expr iterations);

/* Call VISIT on each statement of LIST at any depth, outer ones first.  */
template <typename List, typename Visitor>
void
for_each_statement (List &list, const Visitor &visit)
{
  for (auto &each : list)
    {
      visit (each);
      for_each_statement (each.body, visit);
      for_each_statement (each.otherwise, visit);
    }
}

/* Call VISIT on the expressions that OWNER itself has.  */
template <typename Statement, typename Visitor>
void
for_each_operand (Statement &owner, const Visitor &visit)
{
  for (auto *each : { &owner.target, &owner.value, &owner.limit, &owner.step })
    if (*each)
      visit (*each);
}

bool
contains_statement (const statements &list,
                    const std::function<bool (const statement &)> &matches);
bool contains_loop (const statements &list);
bool has_nest (const statements &list);
bool has_barrier (const statements &list);
bool has_tiles (const statements &list);
bool has_allocation (const statements &list);

/* How many statements LIST has, at any depth.  */
size_t count_statements (const statements &list);

/* An exit in LIST from a block that is not in LIST, or null.  */
const statement *find_escape (const statements &list);

void rewrite (statements &list, const std::function<expr (expr)> &replacement);
void substitute (statements &list, const expr_map &replacements);

/* A copy of LIST that may stand beside it: its blocks have new labels.  */
statements duplicate (statements list);

}

#endif
