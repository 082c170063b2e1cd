/* The calls and parallel loops that a thread of the checking build is in.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_CHECKING_SCOPES_H
#define STARPU_GCC_RUNTIME_CHECKING_SCOPES_H

#include "checking/conflicts.h"
#include "tasks/footprint.h"

namespace starpu_gcc
{

/* A checked call or loop, which is its thread's innermost scope from
   construction on.  The object must be on the stack: everything below it there
   counts as the scope's private memory.  */
class checked_scope
{
public:
  /* For a call, with the footprint MADE.  */
  explicit checked_scope (const footprint &made);
  /* For the loop at WHERE.  */
  explicit checked_scope (site where);
  checked_scope (const checked_scope &) = delete;
  checked_scope &operator= (const checked_scope &) = delete;
  ~checked_scope ();

  /* Check a use of RANGE, at WHERE, against all of the thread's scopes.  Return
     a range around RANGE in which such a use needs no further check, or an
     empty range.  */
  static byte_range check (byte_range range, bool writes, site where);

  /* RANGE has just been allocated.  */
  static void note_block (byte_range range);

  static inline thread_local checked_scope *innermost;

  /* For a loop, the iteration that is running, or -1.  */
  int64_t iteration = -1;

private:
  byte_range allowed_around (uintptr_t address, bool writes);
  byte_range check_call (byte_range range, bool writes, site where);
  [[noreturn]] void refuse (uintptr_t address, bool writes, site where) const;
  void check_loop (byte_range range, bool writes, site where);

  checked_scope *m_outer = std::exchange (innermost, this);
  const footprint *m_call = nullptr;
  site m_where;
  byte_range m_stack;
  /* The access that last allowed something.  */
  size_t m_last_access = 0;
  struct block
  {
    byte_range range{};
  };
  /* What the call has allocated, and the libraries' memory that it has been
     found to use.  */
  std::unique_ptr<address_map<block>> m_blocks;
  std::unique_ptr<conflict_map> m_users;
};

}

#endif
