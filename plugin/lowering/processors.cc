/* The processors that native code is compiled for, and the options that it
   gets.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/processors.h"

#include "compat.h"

// clang-format off
#include "opts.h"
#include "toplev.h"
#include "c-family/c-pragma.h"
// clang-format on

namespace starpu_gcc
{

namespace
{

constexpr ir::vector_unit avx512 = { 64, 32 };
constexpr ir::vector_unit avx2 = { 32, 16 };

bool
is_defined (const char *macro)
{
  return cpp_defined (parse_in, reinterpret_cast<const unsigned char *> (macro),
                      static_cast<int> (strlen (macro)));
}

/* Give FUNCTION the options of TASK, with what CHANGE does to them.  */
void
set_options (tree function, tree task, void (*change) ())
{
  cl_optimization outer;
  cl_optimization_save (&outer, &global_options, &global_options_set);
  if (tree own = DECL_FUNCTION_SPECIFIC_OPTIMIZATION (task))
    cl_optimization_restore (&global_options, &global_options_set,
                             TREE_OPTIMIZATION (own));
  /* A processor with wider vectors also fuses multiplications and
     additions.  */
  if (!may_fuse_multiply_add ())
    flag_fp_contract_mode = FP_CONTRACT_OFF;
  change ();
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION (function)
      = build_optimization_node (&global_options, &global_options_set);
  cl_optimization_restore (&global_options, &global_options_set, &outer);

  if (tree found = lookup_attribute ("no_sanitize", DECL_ATTRIBUTES (task)))
    DECL_ATTRIBUTES (function) = tree_cons (
        TREE_PURPOSE (found), TREE_VALUE (found), DECL_ATTRIBUTES (function));
}

}

std::vector<processor>
native_processors ()
{
  if (!is_defined ("__x86_64__"))
    return { { { 16, 32 }, nullptr } };
  if (is_defined ("__AVX512VL__"))
    return { { avx512, "prefer-vector-width=512" } };
  if (is_defined ("__AVX2__"))
    return { { avx2, nullptr } };
  processor oldest = { { 16, 16 }, nullptr };
  if (optimize == 0)
    return { oldest };
  return { { avx512, "avx512vl,avx512bw,avx512dq,prefer-vector-width=512" },
           { avx2, "avx2" },
           oldest };
}

std::vector<processor>
processors_for (loop_kind kind, std::vector<processor> processors)
{
  if (kind == loop_kind::product || processors[0].vectors.bytes != avx512.bytes)
    return processors;
  /* AVX-512 includes fused operations, and GCC 12's vectoriser uses some of
     those even when told not to.  */
  if (processors.size () > 1
      && (kind == loop_kind::stencil || !may_fuse_multiply_add ()))
    processors.erase (processors.begin ());
  /* Each load of 64 bytes would cross a cache line.  */
  else if (kind == loop_kind::stencil)
    processors[0].target = "avx512vl,avx512bw,avx512dq,prefer-vector-width=256";
  return processors;
}

void
compile_for (tree function, const processor &chosen, tree task)
{
  set_options (function, task, [] {
    if (optimize == 0)
      return;
    /* A loop that the user has said not to vectorise stays so.  */
    if (std::none_of (save_decoded_options,
                      save_decoded_options + save_decoded_options_count,
                      [] (const cl_decoded_option &each) {
                        return each.opt_index == OPT_ftree_vectorize
                               || each.opt_index == OPT_ftree_loop_vectorize;
                      }))
      flag_tree_loop_vectorize = 1;
    flag_vect_cost_model = VECT_COST_MODEL_DYNAMIC;
    flag_cunroll_grow_size = flag_unswitch_loops = 1;
    /* Native code runs only while no exception traps.  */
    flag_trapping_math = flag_errno_math = 0;
    /* These optimisations would only take time to redo what the schedule has
       done.  */
    flag_loop_interchange = flag_unroll_jam = flag_split_loops
        = flag_version_loops_for_strides = flag_tree_loop_distribution = 0;
  });
  if (!chosen.target)
    return;
  tree options = DECL_FUNCTION_SPECIFIC_OPTIMIZATION (function);
  tree name = build_string (strlen (chosen.target) + 1, chosen.target);
  TREE_TYPE (name)
      = build_array_type_nelts (char_type_node, strlen (chosen.target) + 1);
  decl_attributes (&function,
                   build_tree_list (get_identifier ("target"),
                                    build_tree_list (NULL_TREE, name)),
                   0);
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION (function) = options;
}

void
compile_like (tree function, tree task)
{
  set_options (function, task, [] {});
}

}
