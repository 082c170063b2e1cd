/* Which iterations of a loop have used each byte.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_CHECKING_CONFLICTS_H
#define STARPU_GCC_RUNTIME_CHECKING_CONFLICTS_H

#include "base/byte-range.h"

#include <memory>
#include <optional>
#include <unordered_map>
#include <utility>

namespace starpu_gcc
{

class conflict_map
{
public:
  struct conflict
  {
    int64_t iteration;
    bool wrote;
  };

  /* Note that ITERATION uses RANGE, and return an earlier one that conflicts
     with that.  Iterations come in order.  */
  std::optional<conflict> add (byte_range range, bool writes,
                               int64_t iteration);

  /* RANGE is now another object.  */
  void forget (byte_range range);

private:
  /* One more than the iteration that wrote some bytes, and than the first that
     read them; or 0.  A loop with more iterations than these can count may hide
     a conflict.  */
  struct users
  {
    uint32_t writer;
    uint32_t reader;
  };

  /* The users of one page.  It has an entry for every four bytes, until an
     access covers only part of such a word; from then on it has one for each
     byte.  */
  struct page
  {
    int shift = 2;
    std::vector<users> entries;
  };

  static constexpr uintptr_t page_size = 4096;

  page &page_at (uintptr_t address);

  std::unordered_map<uintptr_t, page> m_pages;
  /* A cache of recently used pages, indexed by the low bits of the page
     number.  */
  std::pair<uintptr_t, page *> m_recent[64] = {};
};

}

#endif
