/* Tests of the loop IR's verifier: each rule refuses code that breaks it.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/verifier.h"

#include "kernels/skeletons/grid.h"

#include <gtest/gtest.h>

namespace
{

using namespace starpu_gcc::ir;

class verifier_test : public testing::Test
{
protected:
  /* What the verifier says of BODY at REACHED, after the name of the pass.  */
  static std::string
  complaint (const statements &body, stage reached = stage::loops)
  {
    try
      {
        verify ("test", reached, device_kind::gpu, body);
        return "";
      }
    catch (const refusal &refused)
      {
        return refused.reason.substr (refused.reason.find ("'test', ") + 8);
      }
  }

  /* Likewise for a kernel with BODY, which one group runs.  */
  static std::string
  kernel_complaint (const statements &body)
  {
    grid shape{ { number (1) }, { number (gpu_group_size) } };
    return complaint ({ launch (shape, body, {}, "") }, stage::launches);
  }

  expr x = variable ("x", handle_to (int32 ()), storage::parameter);
  expr n = variable ("n", int64 (), storage::parameter);
  expr i = counter ("i", int64 (), true);
  expr s = variable ("s", int32 ());
  expr one = constant (int32 (), 1);
  expr is_first = equal (local_id (0), number (0));
};

TEST_F (verifier_test, accepts_a_loop)
{
  EXPECT_EQ (complaint ({ count_up (i, number (0), n,
                                    { assign (element (x, i), one) }) }),
             "");
}

TEST_F (verifier_test, refuses_mixed_types)
{
  EXPECT_EQ (complaint ({ assign (s, s + n) }),
             "'s + n' has operands of the wrong types");
}

TEST_F (verifier_test, refuses_a_counter_outside_its_loop)
{
  EXPECT_EQ (complaint ({ assign (element (x, i), one) }),
             "'i' is read where it has no value");
}

TEST_F (verifier_test, refuses_a_loop_that_changes_its_bound)
{
  EXPECT_EQ (
      complaint ({ count_up (i, number (0), wide (s), { assign (s, one) }) }),
      "'i' has a loop that changes its own bounds");
}

TEST_F (verifier_test, refuses_a_stray_exit)
{
  EXPECT_EQ (complaint ({ block (1, {}), exit_block (1) }),
             "an exit is outside its block");
}

TEST_F (verifier_test, refuses_a_store_by_the_host)
{
  EXPECT_EQ (complaint ({ assign (element (x, number (0)), one) }, stage::plan),
             "'x[0]' is stored by the host");
}

TEST_F (verifier_test, lets_only_one_work_item_store_to_a_cell)
{
  statement store = assign (element (x, n), one);
  EXPECT_EQ (kernel_complaint ({ branch (is_first, { store }) }), "");
  EXPECT_EQ (kernel_complaint ({ store }),
             "'x[n]' is stored by all the work-items of a group");
}

TEST_F (verifier_test, follows_divergence_to_a_barrier)
{
  statement diverge = branch (is_first, { assign (s, one) });
  statement synchronize = branch (truth (s), { barrier () });
  EXPECT_EQ (kernel_complaint ({ diverge, assign (s, one), synchronize }), "");
  EXPECT_EQ (kernel_complaint (
                 { count_up (i, number (0), n, { synchronize, diverge }) }),
             "only some work-items reach a barrier");
}

TEST_F (verifier_test, refuses_too_much_shared_memory)
{
  auto kernel_with = [&] (size_t bytes) {
    expr array
        = variable ("array", array_of (int32 (), bytes / 4), storage::shared);
    return kernel_complaint ({ assign (element (array, local_id (0)), one) });
  };
  EXPECT_EQ (kernel_with (shared_bytes_limit), "");
  EXPECT_EQ (kernel_with (shared_bytes_limit + 4),
             "a kernel has too much shared memory");
}

TEST_F (verifier_test, refuses_an_atomic_update_of_a_variable)
{
  EXPECT_EQ (kernel_complaint ({ { action::atomic, {}, s, s + one } }),
             "'s' cannot be updated atomically");
}

TEST_F (verifier_test, refuses_a_vector_that_cuda_lacks)
{
  expr run = packed (element (x, local_id (0)), vector_of (int32 (), 8));
  EXPECT_NE (
      kernel_complaint ({ assign (run, run) }).find ("CUDA does not have"),
      std::string::npos);
}

}
