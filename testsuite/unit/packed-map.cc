/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A packed map finds what a plain one does, as its arrays split and empty.  */

#include "observation/packed-map.h"

#include <gtest/gtest.h>
#include <random>

namespace starpu_gcc::observation
{

namespace
{

struct labelled
{
  byte_range range;
  int label = 0;
};

TEST (packed_map, agrees_with_a_plain_map)
{
  packed_map<labelled> packed;
  std::map<uintptr_t, int> labels_by_end;
  std::minstd_rand chance;
  for (int step = 1; step <= 200000; step++)
    {
      if (step % 70000 == 0)
        {
          packed.clear ();
          labels_by_end.clear ();
        }
      uintptr_t address = chance () % 4000;
      labelled *found = packed.first_after (address);
      auto expected = labels_by_end.upper_bound (address);
      ASSERT_EQ (found ? found->label : 0,
                 expected == labels_by_end.end () ? 0 : expected->second);

      bool is_growing = step / 10000 % 2 == 0;
      if (is_growing && (!found || found->range.begin > address))
        {
          labelled &added = packed.insert ({ address, address + 1 });
          ASSERT_EQ (added.label, 0);
          labels_by_end[address + 1] = added.label = step;
        }
      else if (found)
        {
          packed.erase (*found);
          labels_by_end.erase (expected);
        }
      ASSERT_EQ (packed.size (), labels_by_end.size ());
    }
}

}

}
