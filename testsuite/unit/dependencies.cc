/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The graph that is observed is the one that the calls' bytes imply.  */

#include "observation/dependencies.h"

#include <gtest/gtest.h>
#include <random>
#include <set>

namespace starpu_gcc::observation
{

namespace
{

using number_set = std::set<uint64_t>;

step_pointer
make_step (uint64_t number)
{
  step_pointer made = step_pointer::create ({});
  made->number = number;
  return made;
}

cause
no_cause (const buffer_use &, const buffer_use &)
{
  return {};
}

number_set
followed_by (const step &later)
{
  number_set result;
  for (const link &each : later.links)
    EXPECT_TRUE (result.insert (each.earlier->number).second);
  return result;
}

TEST (dependencies, agree_with_a_model_of_each_byte)
{
  struct byte_model
  {
    number_set writer;
    number_set readers;
  };
  std::vector<byte_model> bytes (4000);
  std::minstd_rand chance;
  dependencies found (no_cause);
  for (uint64_t number = 1; number <= 5000; number++)
    {
      size_t size = 1 + chance () % (chance () % 50 ? 6 : 600);
      uintptr_t begin = chance () % (bytes.size () - size);
      int mode = static_cast<int> (chance () % STARPU_GCC_COMMUTE);
      step_pointer call = make_step (number);
      found.add_use (call, { begin, begin + size }, mode, {});

      number_set expected;
      for (size_t i = begin; i < begin + size; i++)
        {
          expected.insert (bytes[i].writer.begin (), bytes[i].writer.end ());
          if (mode == STARPU_GCC_READ)
            bytes[i].readers.insert (number);
          else
            {
              expected.merge (bytes[i].readers);
              bytes[i] = { { number }, {} };
            }
        }
      ASSERT_EQ (followed_by (*call), expected) << "call " << number;
      call->drop_links ();
    }
}

TEST (dependencies, keep_the_longest_of_very_many_readers)
{
  dependencies found (no_cause);
  chains longest;
  auto call = [&] (uint64_t number, int mode, moment duration) {
    step_pointer made = make_step (calls_with_all_links + number);
    found.add_use (made, { 8, 16 }, mode, {});
    made->facts.end = duration;
    made->settle (longest);
    size_t links = made->links.size ();
    made->drop_links ();
    return links;
  };
  for (uint64_t number = 1; number < 1000; number++)
    call (number, STARPU_GCC_READ, number == 7 ? 500 : 10);
  EXPECT_LT (call (1000, STARPU_GCC_WRITE, 1), 10U);
  EXPECT_EQ (longest.whole ().duration, 501);
}

}

}
