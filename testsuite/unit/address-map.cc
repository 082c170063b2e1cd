/* Unit and property tests of the runtime's address map.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/address-map.h"

#include <gtest/gtest.h>
#include <map>
#include <random>
#include <vector>

namespace
{

using starpu_gcc::address_map;
using starpu_gcc::all_addresses;
using starpu_gcc::byte_range;

struct entry
{
  byte_range range{};
  int value = 0;
};

using entries = std::vector<entry *>;

entries
entries_in (address_map<entry> &map, byte_range range)
{
  entries result;
  map.for_each_in (range, [&] (entry &found) { result.push_back (&found); });
  return result;
}

TEST (ByteRange, ComesFromAPointer)
{
  int array[4] = {};
  byte_range range = byte_range::of (array, sizeof array);
  EXPECT_EQ (range.pointer (), array);
  EXPECT_EQ (range.size (), sizeof array);
  EXPECT_FALSE (range.empty ());
  EXPECT_TRUE (byte_range::of (array, 0).empty ());
}

TEST (ByteRange, RelationsAreThoseOfSetsOfBytes)
{
  std::vector<byte_range> ranges;
  for (uintptr_t begin = 0; begin <= 5; begin++)
    for (uintptr_t end = begin; end <= 5; end++)
      ranges.push_back ({ begin, end });
  auto bytes = [] (byte_range r) { return (1U << r.end) - (1U << r.begin); };

  for (byte_range a : ranges)
    for (byte_range b : ranges)
      {
        EXPECT_EQ (a.overlaps (b), (bytes (a) & bytes (b)) != 0);
        if (b.empty ())
          continue;
        EXPECT_EQ (a.contains (b), (bytes (b) & ~bytes (a)) == 0);
        EXPECT_EQ (a == b, bytes (a) == bytes (b));
      }
}

class AddressMap : public testing::Test
{
protected:
  address_map<entry> map;
  entry *low = &map.insert ({ 10, 20 });
  entry *adjacent = &map.insert ({ 20, 30 });
  entry *high = &map.insert ({ 40, 50 });
};

TEST_F (AddressMap, EntriesAreHalfOpen)
{
  EXPECT_EQ (map.containing (9), nullptr);
  EXPECT_EQ (map.containing (10), low);
  EXPECT_EQ (map.containing (19), low);
  EXPECT_EQ (map.containing (20), adjacent);
  EXPECT_EQ (map.containing (30), nullptr);
  EXPECT_EQ (map.starting_at (11), nullptr);
}

TEST_F (AddressMap, GapsAndEmptyRangesHoldNothing)
{
  EXPECT_EQ (map.first_in ({ 30, 40 }), nullptr);
  EXPECT_EQ (map.first_in ({ 10, 10 }), nullptr);
  EXPECT_EQ (map.first_in ({ 15, 15 }), nullptr);
  EXPECT_EQ (map.first_in ({ 30, 41 }), high);
}

TEST_F (AddressMap, VisitorMayErase)
{
  map.for_each_in ({ 19, 21 }, [&] (entry &found) { map.erase (found); });
  EXPECT_EQ (entries_in (map, all_addresses), entries{ high });
  EXPECT_EQ (map.starting_at (20), nullptr);
}

TEST_F (AddressMap, SplitCopiesToTheLowerPart)
{
  high->value = 7;
  entry &lower = map.split (*high, 41);
  EXPECT_EQ (lower.value, 7);
  EXPECT_TRUE (lower.range == (byte_range{ 40, 41 }));
  EXPECT_TRUE (high->range == (byte_range{ 41, 50 }));
  EXPECT_EQ (map.starting_at (40), &lower);
  EXPECT_EQ (map.starting_at (41), high);
}

TEST (OverlappingEntries, AgreeWithAList)
{
  std::mt19937 chance (1);
  address_map<entry> map;
  std::multimap<uintptr_t, entry *> model;
  for (int step = 0; step < 20000; step++)
    {
      /* Few ends, so that entries with the same one fill several leaves.  */
      uintptr_t low = 1 + chance () % 40;
      uintptr_t high = low + 1 + chance () % 5;
      entry &added = map.insert ({ low, high });
      added.value = step;
      model.emplace (high, &added);

      size_t seen = 0;
      map.any_ending_in (low, high, [&] (entry &each) {
        seen++;
        return each.range.end <= low || each.range.end > high;
      });
      ASSERT_EQ (seen, std::distance (model.upper_bound (low),
                                      model.upper_bound (high)));
      if (chance () % 400 != 0)
        continue;
      auto is_dropped
          = [=] (entry &each) { return each.value % 4 != step % 4; };
      for (auto each = model.upper_bound (low);
           each != model.upper_bound (high);)
        each = is_dropped (*each->second) ? model.erase (each)
                                          : std::next (each);
      map.erase_ending_in (low, high, is_dropped);
      ASSERT_EQ (map.size (), model.size ());
    }
}

TEST_F (AddressMap, ClearForgetsEverything)
{
  map.clear ();
  EXPECT_EQ (map.size (), 0U);
  EXPECT_EQ (map.starting_at (10), nullptr);
  EXPECT_EQ (map.first_in (all_addresses), nullptr);
}

TEST_F (AddressMap, SpansTheAddressSpace)
{
  entry *first = &map.insert ({ 0, 1 });
  entry *huge = &map.insert ({ 50, UINTPTR_MAX });
  EXPECT_EQ (map.containing (UINTPTR_MAX - 1), huge);
  EXPECT_EQ (map.containing (UINTPTR_MAX), nullptr);
  EXPECT_EQ (entries_in (map, all_addresses),
             (entries{ first, low, adjacent, high, huge }));
}

/* Random changes to a map, and to an array of each address's entry.  */
class AddressMapProperty : public testing::TestWithParam<unsigned>
{
protected:
  static constexpr uintptr_t addresses = 24;

  void
  change ()
  {
    uintptr_t begin = random () % addresses;
    byte_range range
        = { begin, std::min<uintptr_t> (begin + 1 + random () % 8, addresses) };
    entry *owner = owners[begin];
    if (expected_in (range).empty ())
      own (range, &map.insert (range));
    else if (owner && owner->range.begin < begin && random () % 2 == 0)
      {
        byte_range lower = { owner->range.begin, begin };
        own (lower, &map.split (*owner, begin));
      }
    else if (random () % 2 == 0)
      {
        for (entry *erased : expected_in (range))
          std::replace (owners.begin (), owners.end (), erased,
                        static_cast<entry *> (nullptr));
        map.for_each_in (range, [&] (entry &found) { map.erase (found); });
      }
  }

  void
  check_addresses ()
  {
    ASSERT_EQ (map.size (), expected_in ({ 0, addresses }).size ());
    for (uintptr_t at = 0; at < addresses; at++)
      {
        bool starts = at == 0 || owners[at - 1] != owners[at];
        ASSERT_EQ (map.containing (at), owners[at]);
        ASSERT_EQ (map.starting_at (at), starts ? owners[at] : nullptr);
      }
  }

  void
  check_ranges ()
  {
    for (uintptr_t begin = 0; begin <= addresses; begin++)
      for (uintptr_t end = begin; end <= addresses; end++)
        ASSERT_EQ (entries_in (map, { begin, end }),
                   expected_in ({ begin, end }));
  }

private:
  void
  own (byte_range range, entry *owner)
  {
    std::fill_n (&owners[range.begin], range.size (), owner);
  }

  entries
  expected_in (byte_range range) const
  {
    entries result;
    for (uintptr_t at = range.begin; at < range.end; at++)
      if (owners[at] && (result.empty () || result.back () != owners[at]))
        result.push_back (owners[at]);
    return result;
  }

  std::mt19937 random{ GetParam () };
  address_map<entry> map;
  entries owners = entries (addresses);
};

TEST_P (AddressMapProperty, AgreesWithAnArray)
{
  for (int step = 0; step < 300 && !HasFailure (); step++)
    {
      SCOPED_TRACE (step);
      change ();
      check_addresses ();
      check_ranges ();
    }
}

INSTANTIATE_TEST_SUITE_P (Seeds, AddressMapProperty, testing::Range (1U, 5U));

}
