/* The pending uses of one thread that are not plain reads or writes of a range.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Those are strided accesses, such as a matrix's tiles, and atomic ones.  Each
   set of bytes has an entry, and entries may overlap.  Nothing is cut up, so
   the cost of a use does not depend on how many rows it has.  */

#ifndef STARPU_GCC_RUNTIME_ORDER_TILES_H
#define STARPU_GCC_RUNTIME_ORDER_TILES_H

#include <map>

#include "base/address-map.h"
#include "order/node.h"

namespace starpu_gcc
{

class tile_table
{
public:
  static bool
  is_for (const byte_access &use)
  {
    return use.pitch != 0 || use.has_flag (STARPU_GCC_IS_ATOMIC);
  }

  bool
  empty () const
  {
    return m_count == 0;
  }

  /* Note that USER makes USE, and append to EARLIER those here that it must
     follow.  */
  void record (completion user, const byte_access &use,
               completion_list &earlier);

  /* Whether USE, which may be of any kind, must follow something here.  If
     FOUND is not null, append all such things to it.  */
  bool conflicts_with (const byte_access &use, completion_list *found) const;

  /* These three behave as the functions of the same names in `domain'.  */
  bool is_written_since (byte_range range, uint64_t first) const;
  void forget_writers (byte_range range);
  void forget_finished (uint64_t first_kept);

  size_t
  size () const
  {
    return m_count;
  }

private:
  struct tile
  {
    byte_range range{};
    /* The same bytes, as their readers use them.  */
    byte_access read{};
    completion writer;
    /* The readers since the writer, oldest first.  */
    completion_list readers;
    /* Whether no other entry has ever shared a byte with it.  */
    bool is_alone = true;

    /* Append to FOUND the users after serial number SINCE that USE conflicts
       with.  */
    bool find_users (const byte_access &use, uint64_t since,
                     completion_list *found) const;
  };

  /* Entries whose ranges are of about one size, and none longer than
     LONGEST.  */
  struct size_class
  {
    address_map<tile> tiles;
    size_t longest = 0;
  };

  template <typename Test>
  bool any_overlapping (const byte_access &use, Test test) const;
  tile &find (const byte_access &use);

  /* By the base-8 logarithm of the size.  */
  std::map<int, size_class> m_classes;
  size_t m_count = 0;
};

}

#endif
