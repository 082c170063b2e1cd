/* The reads and writes in a loop, and what each is inside.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_ACCESSES_H
#define STARPU_GCC_KERNELS_ACCESSES_H

#include "kernels/statements.h"

namespace starpu_gcc::ir
{

/* A statement that something is inside.  */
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
  /* From the loop inwards.  */
  frames path;
  /* Which statement of the loop's body it is in.  */
  size_t part;
  /* Whether it may be skipped although all its frames are entered.  */
  bool conditional;
  /* What must hold within its statement for it to be made.  */
  expr guard;
};

/* Those in the body of LOOP, in order, to the variables and handles that are
   WANTED.  */
std::vector<access> find_accesses (const statement &loop,
                                   const std::function<bool (expr)> &wanted);

/* Those that go through a handle.  */
std::vector<access> find_handle_accesses (const statement &loop);

/* PLACE with 0 for each subscript.  */
expr shape_of (expr place);

/* The pairs of elements on the ways from their roots to A and B; or nothing if
   those ways part at a member.  */
using element_pairs = std::vector<std::pair<expr, expr>>;
bool pair_elements (expr a, expr b, element_pairs &pairs);

/* The counted loops among LIST.  */
std::vector<const statement *> loops_in (const frames &list);

}

#endif
