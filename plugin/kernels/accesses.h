/* The reads and writes in a loop, and what each is inside.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_ACCESSES_H
#define STARPU_GCC_KERNELS_ACCESSES_H

#include "kernels/statements.h"

namespace starpu_gcc::ir
{

/* A statement that encloses an access.  */
struct frame
{
  const statement *owner;
  /* For a branch, whether it is in the second arm.  */
  bool otherwise = false;
};

using frames = std::vector<frame>;

struct access
{
  expr place;
  bool writes;
  const statement *owner;
  /* The statements that enclose the access, from the loop inwards.  */
  frames path;
  /* Which statement of the loop's body it is in.  */
  size_t part;
  /* Whether it may be skipped although all its frames are entered.  */
  bool conditional;
  /* The condition, within its own statement, under which the access is
     made.  */
  expr guard;
};

/* The accesses in the body of LOOP, in order, to the variables and handles for
   which WANTED is true.  */
std::vector<access> find_accesses (const statement &loop,
                                   const std::function<bool (expr)> &wanted);

/* The accesses in the body of LOOP that go through a handle.  */
std::vector<access> find_handle_accesses (const statement &loop);

/* PLACE with 0 for each subscript.  */
expr shape_of (expr place);

/* Walk the places A and B from their roots, and put their corresponding
   elements in PAIRS.  Return false if the two select different members, or if
   one is a handle and the other is in its buffer.  */
using element_pairs = std::vector<std::pair<expr, expr>>;
bool pair_elements (expr a, expr b, element_pairs &pairs);

/* The counted loops among LIST.  */
std::vector<const statement *> loops_in (const frames &list);

}

#endif
