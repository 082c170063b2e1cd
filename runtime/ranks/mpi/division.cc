/* Dividing cores or GPUs among the ranks that can use them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ranks/mpi/division.h"

#include <algorithm>
#include <map>

namespace starpu_gcc
{

namespace
{

/* Give each resource to the rank that has fewest so far, of those that can use
   it.  The resources that few ranks can use go first, so that a rank is not
   given one which is another's only choice.  The result has each one's
   rank.  */
std::map<uint64_t, size_t>
deal (const std::vector<resources> &usable)
{
  std::map<uint64_t, std::vector<size_t>> users;
  for (size_t rank = 0; rank < usable.size (); rank++)
    for (uint64_t id : usable[rank])
      users[id].push_back (rank);
  std::multimap<size_t, uint64_t> by_demand;
  for (const auto &[id, ranks] : users)
    by_demand.emplace (ranks.size (), id);

  std::map<uint64_t, size_t> owners;
  std::vector<size_t> counts (usable.size ());
  auto comes_first = [&] (size_t a, size_t b) {
    return std::pair (counts[a], usable[a].size ())
           < std::pair (counts[b], usable[b].size ());
  };
  for (const auto &[demand, id] : by_demand)
    {
      const std::vector<size_t> &ranks = users[id];
      owners[id]
          = *std::min_element (ranks.begin (), ranks.end (), comes_first);
      counts[owners[id]]++;
    }
  return owners;
}

}

portion
divide (const std::vector<resources> &usable, size_t own)
{
  const resources &mine = usable[own];
  if (mine.empty ())
    return {};

  /* Ranks that can use the same resources pool what they were dealt, and cut
     the pool into runs of neighbours.  */
  std::map<uint64_t, size_t> owners = deal (usable);
  resources pool;
  for (uint64_t id : mine)
    if (usable[owners[id]] == mine)
      pool.push_back (id);
  size_t peers = std::count (usable.begin (), usable.end (), mine);
  size_t place = std::count (usable.begin (), usable.begin () + own, mine);
  bool is_shared = pool.size () < peers;
  if (pool.empty ())
    pool = mine;
  size_t first = place * pool.size () / peers;
  size_t end = std::max ((place + 1) * pool.size () / peers, first + 1);
  return { { pool.begin () + first, pool.begin () + end }, is_shared };
}

}
