/* The private totals of a parallel loop's histograms.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Nothing says how large the array is, or that its elements are near each
   other.  So a block has a window, which is a copy of a range of addresses, and
   a list for the updates outside it.  The window grows only as far as the
   updates so far pay for, so time and memory are in proportion to their number.
 */

#include "base/byte-range.h"
#include "base/error.h"
#include "base/spin-lock.h"
#include "process/entry.h"
#include "tasks/operators.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <mutex>
#include <new>
#include <vector>

namespace starpu_gcc
{

namespace
{

/* A window may always have free_window_elements elements, and
   elements_per_entry more for each entry in the list.  */
constexpr size_t free_window_elements = 4096;
constexpr size_t elements_per_entry = 16;

struct alignas (16) element_value
{
  char bytes[32];
};

reduction_operator
operator_for (const starpu_gcc_bin_type &type)
{
  starpu_gcc_parameter described{};
  described.element_size = type.size;
  described.reduction_number = type.number;
  described.reduction_operator = type.operation;
  described.reduction_replacements = type.replacements;
  return find_operator (described);
}

class private_bins
{
public:
  explicit private_bins (const starpu_gcc_bin_type &type)
      : m_operation (operator_for (type)), m_size (type.size)
  {
    m_operation.fill_identity (&m_identity, 1);
  }

  void *
  find (starpu_gcc_bins &bins, uintptr_t element)
  {
    if (!m_list.empty () && m_list.back ().element == element)
      return &m_list.back ().part;
    m_lowest = std::min (m_lowest, element);
    m_highest = std::max (m_highest, element + m_size);
    size_t allowed
        = (free_window_elements + m_list.size () * elements_per_entry) * m_size;
    if (m_highest - m_lowest > allowed || (element - m_lowest) % m_size != 0)
      return &m_list.emplace_back (entry_in_list{ m_identity, element }).part;
    widen (bins, element < bins.low);
    return bytes () + (element - bins.low);
  }

  /* Combine the private totals into the program's elements.  Totals that still
     equal the identity are skipped, since their addresses may be invalid.  */
  void
  merge (const starpu_gcc_bins &bins)
  {
    for (const entry_in_list &each : m_list)
      if (is_changed (&each.part))
        m_operation.combine (pointer_to (each.element), &each.part, 1);
    for (size_t first = 0, end; first < bins.size; first = end + m_size)
      {
        for (end = first; end < bins.size && is_changed (bytes () + end);)
          end += m_size;
        if (end > first)
          m_operation.combine (pointer_to (bins.low + first), bytes () + first,
                               (end - first) / m_size);
      }
  }

private:
  struct entry_in_list
  {
    element_value part;
    uintptr_t element;
  };

  static void *
  pointer_to (uintptr_t address)
  {
    return byte_range{ address, address }.pointer ();
  }
  char *
  bytes ()
  {
    return m_window[0].bytes;
  }

  bool
  is_changed (const void *part) const
  {
    return m_size == 4   ? memcmp (part, &m_identity, 4) != 0
           : m_size == 8 ? memcmp (part, &m_identity, 8) != 0
                         : memcmp (part, &m_identity, m_size) != 0;
  }

  /* Grow the window to cover all the elements seen so far, and as many again,
     below them if DOWNWARDS and otherwise above.  Doubling makes growth
     rare.  */
  void
  widen (starpu_gcc_bins &bins, bool downwards)
  {
    uintptr_t low = bins.size > 0 ? std::min (m_lowest, bins.low) : m_lowest;
    uintptr_t high = std::max (m_highest, bins.low + bins.size);
    size_t spare = (m_highest - m_lowest) / m_size * m_size + 64 * m_size;
    downwards ? low -= std::min (spare, low / m_size * m_size) : high += spare;

    std::vector<element_value> earlier = std::exchange (
        m_window,
        std::vector<element_value> ((high - low) / sizeof (element_value) + 1));
    m_operation.fill_identity (bytes (), (high - low) / m_size);
    if (bins.size > 0)
      memcpy (bytes () + (bins.low - low), earlier.data (), bins.size);
    bins.low = low;
    bins.size = high - low;
    bins.shift = byte_range::of (bytes (), 0).begin - low;
  }

  reduction_operator m_operation;
  size_t m_size;
  element_value m_identity{};
  std::vector<element_value> m_window;
  std::deque<entry_in_list> m_list;
  /* The bounds of the elements that have been asked for.  */
  uintptr_t m_lowest = UINTPTR_MAX;
  uintptr_t m_highest = 0;
};

}

}

using namespace starpu_gcc;

void *
starpu_gcc_find_bin (const starpu_gcc_bin_type *type, starpu_gcc_bins *bins,
                     void *element)
{
  entry entered;
  try
    {
      if (!bins->state)
        bins->state = new private_bins (*type);
      return static_cast<private_bins *> (bins->state)
          ->find (*bins, byte_range::of (element, 0).begin);
    }
  catch (const std::bad_alloc &)
    {
      fatal ({ type->file, type->line },
             "there is no memory for the private totals of this loop's "
             "histogram; run it on a part of the data at a time");
    }
}

void
starpu_gcc_merge_bins (const starpu_gcc_bin_type *type, starpu_gcc_bins *bins)
{
  auto *own = static_cast<private_bins *> (bins->state);
  /* A loop that was too short to share has not waited for pending calls, which
     may use the elements.  So wait now.  */
  if (own && type && (starpu_gcc_pending & STARPU_GCC_PENDING_CALLS))
    starpu_gcc_guard (
        0, 0, STARPU_GCC_UNKNOWN_BYTES + STARPU_GCC_ACTION_LIMIT * type->line,
        type->file);
  entry entered;
  if (own && type)
    own->merge (*bins);
  delete own;
}

void
starpu_gcc_update_bin (const starpu_gcc_bin_type *type, void *element,
                       const void *part)
{
  struct alignas (64) padded_lock : spin_lock
  {
  };
  static padded_lock locks[256];
  if (!element)
    return;
  if (starpu_gcc_pending & STARPU_GCC_PENDING_CALLS)
    starpu_gcc_guard (byte_range::of (element, 0).begin, type->size,
                      STARPU_GCC_UPDATE + STARPU_GCC_ACTION_LIMIT * type->line,
                      type->file);
  std::lock_guard<spin_lock> held (
      locks[byte_range::of (element, 0).begin / 64 % std::size (locks)]);
  operator_for (*type).combine (element, part, 1);
}
