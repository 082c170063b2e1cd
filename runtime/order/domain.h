/* The pending work of one thread, and which of it must precede which.
   SPDX-License-Identifier: LGPL-2.1-or-later

   A domain knows the last writer of each byte, and the readers since.  Reads
   are kept by their whole range, apart from the writes, so that windows which
   overlap cut nothing up.  Where many nodes would each follow many others, a
   join node stands between them.  Strided and atomic uses have a table of their
   own.  One thread at a time may use a domain.  */

#ifndef STARPU_GCC_RUNTIME_ORDER_DOMAIN_H
#define STARPU_GCC_RUNTIME_ORDER_DOMAIN_H

#include "base/address-map.h"
#include "order/tiles.h"

#include <functional>

namespace starpu_gcc
{

class domain
{
public:
  /* LAST_SERIAL numbers the nodes, and is shared by all domains that exchange
     them.  */
  explicit domain (uint64_t &last_serial) : m_last_serial (last_serial) {}

  /* Begin a use of ADDED, for WHERE, which takes COST bytes.  */
  template <typename Node>
  Node &
  add (Node &added, site where, size_t cost = sizeof (Node))
  {
    added.begin (++m_last_serial, where);
    added.cost = cost;
    m_cost += cost;
    m_pending.push_back (&added);
    return added;
  }

  /* Note that USER makes ACCESSES, and append to EARLIER what it must follow.
     Whatever else it conflicts with precedes one of those.  */
  void record (node &user, const access_list &accesses,
               completion_list &earlier);

  /* Whether a new use must follow something.  If FOUND is not null, append all
     such things to it.  */
  bool conflicts_with (const byte_access &use,
                       completion_list *found = nullptr) const;

  /* True if a node with serial number FIRST or later has written part of RANGE.
     Finished writers count too, but only those from `first_kept' on are sure to
     be remembered.  */
  bool is_written_since (byte_range range, uint64_t first) const;

  /* Forget who wrote RANGE, which nothing pending uses.  */
  void
  forget_writers (byte_range range)
  {
    completion_list none;
    replace_writers ({}, range, none);
    m_tiles.forget_writers (range);
  }

  std::function<uint64_t ()> first_kept = [] { return UINT64_MAX; };

  /* The nodes that have not been recycled, oldest first.  Some may be done.  */
  const std::vector<node *> &
  pending () const
  {
    return m_pending;
  }

  /* The memory that the pending nodes take, not counting those that an acquire
     blocks.  */
  size_t
  cost () const
  {
    return m_cost;
  }

  /* Add BYTES to the cost of the newest node.  */
  void charge (size_t bytes);

  /* Give the nodes that are done back to their pools.  */
  void recycle ();

  /* Whether all nodes are done.  This takes constant time on average.  */
  bool
  is_idle ()
  {
    return m_pending.empty () || recycle_newest ();
  }

private:
  struct written_range
  {
    byte_range range{};
    completion writer;
  };

  struct read_range
  {
    byte_range range{};
    /* The readers since the whole range was last written.  NEWEST is the
       latest, and OLDER has the others, oldest first.  */
    completion newest;
    completion_list older;
    /* If HAS_SOURCE is set, one node that stands for all the range's writers.
       A new reader then needs only one edge.  */
    completion source;
    bool has_source = false;
  };

  /* Read ranges of about one size.  As none is longer than LONGEST, those that
     overlap a range end at most that far beyond it.  */
  struct size_class
  {
    address_map<read_range> ranges;
    size_t longest = 0;

    uintptr_t
    reach (byte_range range) const
    {
      return range.end + std::min (longest - 1, UINTPTR_MAX - range.end);
    }
  };

  bool
  is_pending (completion use) const
  {
    return use.serial > m_done_through && !use.is_done ();
  }

  uint64_t replace_writers (completion user, byte_range range,
                            completion_list &earlier);
  void follow_readers (read_range &read, uint64_t since, bool is_last_writer,
                       completion_list &earlier);
  void add_write (completion user, byte_range range, completion_list &earlier);
  read_range &find_read (byte_range range);
  void add_read (completion user, byte_range range, completion_list &earlier);
  void join (completion_list &list, size_t first);
  void forget_finished ();
  bool ranges_conflict_with (const byte_access &use,
                             completion_list *found) const;
  void record_tiles (completion user, const access_list &accesses,
                     completion_list &earlier);
  bool recycle_newest ();

  uint64_t &m_last_serial;
  std::vector<node *> m_pending;
  size_t m_cost = 0;
  /* All nodes up to this serial number are done.  */
  uint64_t m_done_through = 0;

  /* These never overlap.  */
  address_map<written_range> m_written;
  /* By the base-8 logarithm of their size.  Most classes are never made.  */
  std::unique_ptr<size_class> m_read[22];
  /* A bit for each class that has ranges.  */
  uint32_t m_classes_in_use = 0;
  size_t m_ranges_until_forgetting = 0;
  tile_table m_tiles;
  node_pool<node> m_joins;
};

}

#endif
