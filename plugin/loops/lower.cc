/* Turning each loop that follows `#pragma starpu parallel' into a function and
   a call of the runtime.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "loops/lower.h"

#include "arguments.h"
#include "loops/expressions.h"
#include "loops/thread-locals.h"
#include "loops/totals.h"
#include "loops/walker.h"
#include "lowering/body.h"
#include "lowering/native.h"
#include "lowering/runtime.h"
#include "messages.h"
#include "trees.h"

// clang-format off
#include "function.h"
#include "cgraph.h"
#include "tree-nested.h"
#include "gimple-expr.h"
#include "gimplify.h"
// clang-format on

namespace starpu_gcc::loops
{

namespace
{

/* A reduction has at most so many blocks, and a histogram fewer, as each has
   its own copy.  */
constexpr int64_t most_blocks = 256;
constexpr int64_t most_histogram_blocks = 64;
/* In statements: a smaller block would not pay for its record, and a smaller
   loop is not worth asking the runtime about.  */
constexpr int64_t least_block = 4096;
constexpr int64_t least_histogram_block = 16384;
constexpr int64_t least_loop = 2048;

tree
number (int64_t value)
{
  return build_int_cst (tree_type<int64_t> (), value);
}

tree
compute (tree_code code, tree left, tree right)
{
  return fold_build2 (code,
                      TREE_CODE_CLASS (code) == tcc_comparison
                          ? boolean_type_node
                          : tree_type<int64_t> (),
                      left, right);
}

tree
divide_up (tree dividend, tree divisor)
{
  return compute (
      TRUNC_DIV_EXPR,
      compute (PLUS_EXPR, dividend, compute (MINUS_EXPR, divisor, number (1))),
      divisor);
}

/* BODY for each value of COUNTER from FIRST up to LIMIT.  */
tree
count_up (tree counter, tree first, tree limit, tree body)
{
  tree leave
      = build1 (EXIT_EXPR, void_type_node, compute (GE_EXPR, counter, limit));
  tree loop = build1 (
      LOOP_EXPR, void_type_node,
      in_sequence (
          { leave, body,
            assign (counter, compute (PLUS_EXPR, counter, number (1))) }));
  TREE_SIDE_EFFECTS (leave) = TREE_SIDE_EFFECTS (loop) = 1;
  return in_sequence ({ assign (counter, first), loop });
}

tree
copy_object (tree to, tree from)
{
  tree size = TYPE_SIZE_UNIT (TREE_TYPE (to));
  if (TREE_CODE (size) == INTEGER_CST)
    return assign (to, from);
  return build_call_expr (builtin_decl_implicit (BUILT_IN_MEMCPY), 3,
                          address_of (to), address_of (from), size);
}

/* Leave the region at PLACE, and if WITH_INNER those inside it, as loops that
   run in order.  */
void
dissolve (tree &place, bool with_inner)
{
  if (is_region (place))
    if (counted_loop loop = read_region (&place); loop.iteration)
      *loop.iteration = TREE_OPERAND (*loop.iteration, 0);
  if (is_marked (place))
    place = TREE_OPERAND (place, 0);
  if (with_inner)
    walk (place, [] (tree &t) {
      while (is_marked (t))
        t = TREE_OPERAND (t, 0);
      return true;
    });
}

/* The variable of a range-`for' is declared in each iteration of LOOP, but is
   in a scope of FUNCTION around that.  Give such variables a scope inside.  */
void
narrow_scopes (tree function, const counted_loop &loop)
{
  tree &body = TREE_OPERAND (*loop.iteration, 0);
  std::set<tree> inner = declared_in (body);
  tree moved = NULL_TREE;
  tree *end = &moved;
  walk (DECL_SAVED_TREE (function), [&] (tree t) {
    for (tree *link
         = TREE_CODE (t) == BIND_EXPR ? &BIND_EXPR_VARS (t) : nullptr;
         link && *link;)
      if (tree each = *link; VAR_P (each) && inner.count (each))
        {
          if (tree block = BIND_EXPR_BLOCK (t);
              block && BLOCK_VARS (block) == each)
            BLOCK_VARS (block) = DECL_CHAIN (each);
          *link = std::exchange (DECL_CHAIN (each), NULL_TREE);
          *std::exchange (end, &DECL_CHAIN (each)) = each;
        }
      else
        link = &DECL_CHAIN (each);
    return t != *loop.region;
  });
  if (!moved)
    return;
  body = build3 (BIND_EXPR, void_type_node, moved, body,
                 build_block (moved, NULL_TREE, NULL_TREE, NULL_TREE));
  TREE_SIDE_EFFECTS (body) = TREE_USED (BIND_EXPR_BLOCK (body)) = 1;
}

/* Refuse what REGION of FUNCTION cannot take to another function.  */
void
check_movable (tree function, tree region, location_t where)
{
  cgraph_node *node = cgraph_node::get (function);
  if (!c_dialect_cxx () && node
      && (first_nested_function (node) || nested_function_origin (node)))
    throw obstacle{ where, "its function has nested functions, or is one",
                    false };
  walk (region, [=] (tree t) {
    const char *code = get_tree_code_name (TREE_CODE (t));
    if (strncmp (code, "omp_", 4) == 0 || strncmp (code, "oacc_", 5) == 0)
      throw obstacle{ where, "it has an OpenMP or OpenACC directive inside",
                      false };
    if (tree type = EXPR_P (t) || DECL_P (t) ? TREE_TYPE (t) : NULL_TREE;
        type && RECORD_OR_UNION_TYPE_P (type)
        && variably_modified_type_p (type, NULL_TREE))
      throw obstacle{ where, "it uses a structure whose size varies", false };
    return true;
  });
}

/* One loop, on its way into a function of its own.  */
class loop_lowering
{
public:
  loop_lowering (tree parent, const counted_loop &loop, const body_uses &uses,
                 const sharing &found, std::vector<tree> lent)
      : m_parent (parent), m_loop (loop), m_uses (uses), m_found (found),
        m_lent (std::move (lent)), m_where (loop.where),
        m_child (child_symbol (parent), m_where,
                 { new_parameter ("closure", ptr_type_node, m_where),
                   new_parameter ("first", tree_type<int64_t> (), m_where),
                   new_parameter ("limit", tree_type<int64_t> (), m_where) }),
        m_mover (parent, TREE_OPERAND (*loop.region, 0), m_child,
                 shared_variables ())
  {
  }

  /* The result is the new function.  */
  tree
  run ()
  {
    *m_loop.iteration = in_sequence ({ note_iteration (m_loop.number),
                                       TREE_OPERAND (*m_loop.iteration, 0) });
    inherit_options (m_child.function (), m_parent);

    tree first = m_child.local (tree_type<int64_t> (), "first");
    tree limit = m_child.local (tree_type<int64_t> (), "limit");
    m_mover.replace (m_loop.first, first);
    m_mover.replace (m_loop.limit, limit);
    m_mover.replace (m_loop.number,
                     m_child.local (tree_type<int64_t> (), "number"));
    tree count = m_mover.pass (m_loop.limit);

    std::vector<tree> before;
    std::vector<tree> after_last;
    make_privates (before, after_last);
    block_totals totals (m_found, m_where, m_mover, m_child, m_privates);
    tree body = m_mover.copy (TREE_OPERAND (*m_loop.region, 0));
    if (totals.has_bookkeeping ())
      dissolve (body, true);
    tree range = in_sequence (
        { in_sequence (before), totals.start (), body,
          note_iteration (number (-1)), totals.complete (),
          when (compute (EQ_EXPR, limit, count), in_sequence (after_last)) });

    range = with_lent_values (range);

    tree parts = m_loop.limit;
    if (totals.bytes () == 0)
      m_child.add (
          in_sequence ({ assign (first, m_child.parameter (1)),
                         assign (limit, m_child.parameter (2)), range }));
    else
      parts = cut_into_blocks (totals, first, limit, count, range);
    call_child (parts);
    /* The C++ front end reads the function's `language' field while it lowers
       its own statements.  */
    DECL_STRUCT_FUNCTION (m_child.finish ())->language
        = DECL_STRUCT_FUNCTION (m_parent)->language;

    m_code.insert (m_code.end (), m_after.begin (), m_after.end ());
    tree whole = build3 (BIND_EXPR, void_type_node, m_locals,
                         in_sequence (m_code), NULL_TREE);
    TREE_SIDE_EFFECTS (whole) = 1;
    *m_loop.region = in_sequence (
        { when (compute (GT_EXPR, m_loop.limit, number (0)), whole),
          m_loop.advance });
    return m_child.function ();
  }

private:
  /* Tell the checking build that the iteration NUMBERED so begins.  */
  tree
  note_iteration (tree numbered) const
  {
    return settings.check
               ? call (m_where, RUNTIME_FUNCTION (starpu_gcc_check_iteration),
                       { numbered })
               : alloc_stmt_list ();
  }

  static std::string
  child_symbol (tree parent)
  {
    static int count;
    return symbol_for (parent, "loop" + std::to_string (count++));
  }

  std::set<tree>
  shared_variables () const
  {
    std::set<tree> shared = m_found.shared;
    shared.insert (m_lent.begin (), m_lent.end ());
    /* A local whose address is taken is shared rather than copied, because a
       callee may compare that address or keep it.  */
    walk (TREE_OPERAND (*m_loop.region, 0), [&] (tree t) {
      if (tree base = TREE_CODE (t) == ADDR_EXPR
                          ? get_base_address (TREE_OPERAND (t, 0))
                          : NULL_TREE;
          base && is_local (base) && TREE_ADDRESSABLE (base))
        shared.insert (base);
      return true;
    });
    return shared;
  }

  /* A new variable of the parent, which is VALUE unless that is null.  */
  tree
  local (tree type, const char *name, tree value = NULL_TREE)
  {
    tree variable = local_variable (m_parent, type, name);
    DECL_CHAIN (variable) = std::exchange (m_locals, variable);
    if (value)
      m_code.push_back (assign (variable, value));
    return variable;
  }

  /* CODE of the child, during which the lent thread-locals have the values that
     they had in the parent.  */
  tree
  with_lent_values (tree code)
  {
    if (settings.check)
      return code;
    for (tree each : m_lent)
      {
        tree value = local (TREE_TYPE (each), "lent", each);
        tree kept = m_child.local (TREE_TYPE (each), "kept");
        code = in_sequence ({ assign (kept, each),
                              assign (each, m_mover.original (value)),
                              with_cleanup (code, assign (each, kept)) });
      }
    return code;
  }

  /* Give the child its own counters and private variables, with what it does
     BEFORE each range and AFTER_LAST.  */
  void
  make_privates (std::vector<tree> &before, std::vector<tree> &after_last)
  {
    for (tree each : m_loop.counters)
      {
        tree own = m_privates[each] = m_mover.twin (each);
        before.push_back (assign (own, AGGREGATE_TYPE_P (TREE_TYPE (each))
                                           ? m_mover.original (each)
                                           : m_mover.pass (each)));
      }
    for (auto [variable, is_copied_in, is_copied_out] : m_found.privates)
      {
        tree own = m_privates[variable] = m_mover.twin (variable);
        if (is_copied_in)
          before.push_back (copy_object (own, m_mover.original (variable)));
        if (!is_copied_out)
          continue;
        /* Copy the last value out through a temporary.  Other threads may still
           be copying the variable in, and a scalar should stay in the parent's
           registers.  */
        tree last = variable;
        if (TREE_CODE (TYPE_SIZE_UNIT (TREE_TYPE (variable))) == INTEGER_CST)
          {
            last = local (TREE_TYPE (variable), "last");
            m_after.push_back (assign (variable, last));
          }
        after_last.push_back (copy_object (m_mover.original (last), own));
      }
    for (auto [variable, own] : m_privates)
      m_mover.replace (variable, own);
  }

  /* Have the child run RANGE, from FIRST up to LIMIT, for each of its blocks of
     the COUNT iterations, and the parent merge their TOTALS.  The result is how
     many there are, which depends on nothing but that count.  */
  tree
  cut_into_blocks (const block_totals &totals, tree first, tree limit,
                   tree count, tree range)
  {
    bool has_copies
        = std::any_of (m_found.histograms.begin (), m_found.histograms.end (),
                       [] (const histogram &each) { return !each.is_atomic; });
    int64_t most = has_copies ? most_histogram_blocks : most_blocks;
    int64_t least = m_uses.is_steady
                        ? (has_copies ? least_histogram_block : least_block)
                                  / (m_uses.weight + 1)
                              + 1
                        : 1;
    /* A power of two divides evenly among the usual numbers of cores.  */
    tree wanted = compute (
        MIN_EXPR, compute (TRUNC_DIV_EXPR, m_loop.limit, number (least)),
        number (most));
    tree halvings = build_call_expr (
        builtin_decl_explicit (BUILT_IN_CLZLL), 1,
        fold_convert (long_long_unsigned_type_node,
                      compute (BIT_IOR_EXPR, wanted, number (1))));
    halvings = compute (MINUS_EXPR, number (63),
                        fold_convert (tree_type<int64_t> (), halvings));
    tree size = local (
        tree_type<int64_t> (), "block_size",
        least == 1
            ? divide_up (m_loop.limit, number (most))
            : compute (PLUS_EXPR,
                       compute (RSHIFT_EXPR,
                                compute (MINUS_EXPR, m_loop.limit, number (1)),
                                halvings),
                       number (1)));
    tree blocks = local (tree_type<int64_t> (), "blocks",
                         build3 (COND_EXPR, tree_type<int64_t> (),
                                 compute (LE_EXPR, m_loop.limit, size),
                                 number (1), divide_up (m_loop.limit, size)));
    auto bytes = static_cast<int64_t> (totals.bytes ());
    tree records = local (build_array_type_nelts (char_type_node, most * bytes),
                          "totals");
    SET_DECL_ALIGN (records, 64 * BITS_PER_UNIT);
    DECL_USER_ALIGN (records) = 1;
    auto record = [=] (tree start, tree block) {
      return fold_build_pointer_plus (
          fold_convert (ptr_type_node, start),
          compute (MULT_EXPR, block, number (bytes)));
    };

    tree own_size = m_mover.pass (size);
    tree own_records = m_mover.pass (address_of (records));
    tree own_block = m_child.local (tree_type<int64_t> (), "block");
    tree own_record = m_child.local (ptr_type_node, "record");
    m_child.add (count_up (
        own_block, m_child.parameter (1), m_child.parameter (2),
        in_sequence (
            { assign (first, compute (MULT_EXPR, own_block, own_size)),
              assign (limit,
                      compute (MIN_EXPR, compute (PLUS_EXPR, first, own_size),
                               count)),
              assign (own_record, record (own_records, own_block)),
              with_cleanup (range, totals.finish (own_record)) })));

    tree block = local (tree_type<int64_t> (), "block");
    tree merged = local (ptr_type_node, "record");
    tree code = totals.merge (merged);
    if (flag_exceptions)
      {
        /* If an iteration throws, the totals are those of the iterations before
           it, as in the sequential loop.  */
        tree is_wanted
            = local (integer_type_node, "is_wanted", integer_one_node);

        m_code.push_back (count_up (
            block, number (0), blocks,
            in_sequence (
                { assign (merged, record (address_of (records), block)),
                  assign (totals.progress (merged),
                          number (block_totals::not_begun)) })));
        code = in_sequence (
            { when (compute (NE_EXPR, totals.progress (merged),
                             number (block_totals::not_begun)),
                    when (compute (NE_EXPR, is_wanted, integer_zero_node), code,
                          totals.discard (merged))),
              when (compute (NE_EXPR, totals.progress (merged),
                             number (block_totals::completed)),
                    assign (is_wanted, integer_zero_node)) });
      }
    m_merge = count_up (
        block, number (0), blocks,
        in_sequence (
            { assign (merged, record (address_of (records), block)), code }));

    return blocks;
  }

  /* Have the parent run the child for all its PARTS.  */
  void
  call_child (tree parts)
  {
    tree closure = m_mover.pack (m_code);
    DECL_CHAIN (closure) = std::exchange (m_locals, closure);
    tree work = m_loop.limit;
    if (m_uses.is_steady)
      work = compute (
          MULT_EXPR, compute (MIN_EXPR, work, number (INT64_MAX >> 20)),
          number (std::min<int64_t> (m_uses.weight / 2 + 1, 1 << 16)));
    std::vector<tree> arguments
        = { describe_loop (m_where, true, m_uses.is_steady),
            address_of (m_child.function ()), address_of (closure), parts };
    if (!settings.check)
      arguments.push_back (work);
    tree shared
        = call (m_where,
                settings.check ? RUNTIME_FUNCTION (starpu_gcc_check_loop)
                               : RUNTIME_FUNCTION (starpu_gcc_parallel_for),
                arguments);
    if (m_uses.is_steady && !settings.check)
      shared
          = when (compute (LT_EXPR, unshare_expr (work), number (least_loop)),
                  call (m_where, m_child.function (),
                        { address_of (closure), number (0), parts }),
                  shared);
    m_code.push_back (m_merge ? with_cleanup (shared, m_merge) : shared);
    for (tree each : m_code)
      protected_set_expr_location (each, m_where);
  }

  tree m_parent;
  const counted_loop &m_loop;
  const body_uses &m_uses;
  const sharing &m_found;
  /* The thread-locals that get the caller's values.  */
  std::vector<tree> m_lent;
  location_t m_where;
  function_builder m_child;
  outliner m_mover;
  std::map<tree, tree> m_privates;

  /* The parent's new variables and code.  */
  tree m_locals = NULL_TREE;
  std::vector<tree> m_code;
  tree m_merge = NULL_TREE;
  std::vector<tree> m_after;
};

/* For a note: what each variable of FOUND is.  */
std::string
describe (const sharing &found)
{
  std::string text;
  std::set<tree> reduced;
  for (const reduction &each : found.reductions)
    {
      const use &first = each.uses[0];
      if (!first.root || reduced.insert (first.root).second)
        text += "; it is a reduction into "
                + quoted_name (first.root ? first.root : first.place);
      for (tree companion :
           first.made ? first.made->companions : std::vector<tree> ())
        text += ", with " + quoted_name (TREE_OPERAND (companion, 0));
    }
  for (const private_variable &each : found.privates)
    if (!reduced.count (each.variable))
      text += "; " + quoted_name (each.variable) + " is private";
  for (const histogram &each : found.histograms)
    text += "; it is a histogram in " + quoted_name (each.uses[0].place)
            + (each.is_atomic ? ", updated atomically" : "");
  return text;
}

class file_lowering
{
public:
  file_lowering (const std::vector<tree> &functions,
                 const std::set<location_t> &in_kernels)
      : m_thread_locals (functions), m_in_kernels (in_kernels)
  {
  }

  /* Lower the parallel loops of FUNCTION.  An outer loop is lowered first, and
     its inner loops move into the new function with it.  */
  void
  lower_function (tree function)
  {
    walk (DECL_SAVED_TREE (function), [&] (tree &t) {
      if (is_region (t))
        lower_loop (function, t);
      return true;
    });
  }

private:
  void
  lower_loop (tree function, tree &region)
  {
    counted_loop loop = read_region (&region);
    /* Constructors' clones and templates' instances have the same loops.  */
    bool is_new
        = m_seen.insert (loop.where).second && !m_in_kernels.count (loop.where);
    try
      {
        if (!loop.iteration)
          return dissolve (region, false);
        narrow_scopes (function, loop);
        body_uses uses = find_uses (loop);
        sharing found = find_sharing (function, loop, uses);
        check_movable (function, region, loop.where);
        std::vector<tree> lent = m_thread_locals.find_lent (region, loop.where);
        /* Iterations would seem to conflict on a private copy.  */
        for (histogram &each : found.histograms)
          each.is_atomic |= settings.check;
        if (is_new && settings.verbose)
          inform (loop.where,
                  "loop is parallel: %<#pragma starpu parallel%> says so%s",
                  describe (found).c_str ());
        lower_function (
            loop_lowering (function, loop, uses, found, lent).run ());
      }
    catch (const obstacle &found)
      {
        bool is_reported = !m_in_kernels.count (loop.where)
                           && m_reported.insert (found.where).second;
        if (is_reported && found.is_error)
          error_at (
              found.where,
              "this loop cannot be as %<#pragma starpu parallel%> says: %s",
              found.problem.c_str ());
        else if (is_reported)
          warn (warning_kind::no_parallel_loop, found.where,
                "this loop runs in order: %s", found.problem.c_str ());
        dissolve (region, false);
      }
  }

  thread_local_index m_thread_locals;
  const std::set<location_t> &m_in_kernels;
  std::set<location_t> m_seen;
  std::set<location_t> m_reported;
};

}

void
lower_parallel_loops (const std::set<location_t> &in_kernels)
{
  report_uncounted_loops (in_kernels);
  std::vector<tree> functions;
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (has_body (node->decl))
      functions.push_back (node->decl);
  file_lowering all (functions, in_kernels);
  for (auto each = functions.rbegin (); each != functions.rend (); ++each)
    all.lower_function (*each);
}

}
