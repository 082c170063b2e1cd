/* The private totals of a parallel loop's reductions, and how they are merged.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "loops/totals.h"

#include "arguments.h"
#include "compat.h"
#include "frontend/parameters.h"
#include "loops/expressions.h"
#include "lowering/mathematics.h"
#include "lowering/runtime.h"
#include "trees.h"

// clang-format off
#include "builtins.h"
#include "gimple-expr.h"
#include "gimplify.h"
// clang-format on

namespace starpu_gcc::loops
{

namespace
{

constexpr size_t record_alignment = 16;

tree
plain_type (tree place)
{
  return TYPE_MAIN_VARIANT (TREE_TYPE (place));
}

tree
identity (const update &made)
{
  tree type = plain_type (made.place);
  bool is_least = made.operation == MIN_EXPR;
  REAL_VALUE_TYPE real;
  if (made.is_extreme () && SCALAR_FLOAT_TYPE_P (type))
    {
      if (made.relation == ERROR_MARK && HONOR_NANS (type))
        real_nan (&real, "", 1, TYPE_MODE (type));
      else if (HONOR_INFINITIES (type))
        real_inf (&real);
      else
        real_maxval (&real, 0, TYPE_MODE (type));
      return build_real (type, is_least ? real : real_value_negate (&real));
    }
  if (made.is_extreme ())
    return is_least ? TYPE_MAX_VALUE (type) : TYPE_MIN_VALUE (type);
  if (made.operation == BIT_AND_EXPR)
    return build_all_ones_cst (type);
  if (made.operation == MULT_EXPR || made.operation == TRUTH_AND_EXPR)
    return build_one_cst (type);
  /* The identity of a real sum is -0.0, since adding +0.0 would turn -0.0 into
     +0.0.  */
  return FLOAT_TYPE_P (type)
             ? fold_build1 (NEGATE_EXPR, type, build_zero_cst (type))
             : build_zero_cst (type);
}

tree
is_nonzero (tree value)
{
  return build2 (NE_EXPR, boolean_type_node, value,
                 build_zero_cst (TREE_TYPE (value)));
}

/* TOTAL with PART accumulated into it, by an OPERATION that is no
   comparison.  */
tree
accumulate (tree_code operation, tree total, tree part)
{
  tree type = plain_type (total);
  if (operation == TRUTH_AND_EXPR || operation == TRUTH_OR_EXPR)
    return build2 (operation, boolean_type_node, is_nonzero (total),
                   is_nonzero (part));
  /* Parts may overflow where the whole does not.  */
  tree safe = INTEGRAL_TYPE_P (type) && TYPE_PRECISION (type) <= 64
                  ? uint64_type_node
                  : type;
  return build2 (operation, safe, fold_convert (safe, total),
                 fold_convert (safe, part));
}

/* The place of TYPE at the bits PART of VARIABLE.  */
tree
part_of (tree variable, cell part, tree type)
{
  return plain_type (variable) == type
             ? variable
             : read_member (variable,
                            { "",
                              static_cast<size_t> (part.first / BITS_PER_UNIT),
                              type });
}

/* A copy of E, without a sanitizer's checks, that has TO in place of the
   variable FROM.  */
tree
with_position (tree e, tree from, tree to)
{
  if (e == from)
    return unshare_expr (to);
  if (!e || !EXPR_P (e))
    return e;
  if (tree inner = bare (e);
      TREE_CODE (e) == COMPOUND_EXPR
      || (TREE_CODE (e) == SAVE_EXPR && mentions (e, from)))
    return fold_convert (
        TREE_TYPE (e),
        with_position (inner == e ? TREE_OPERAND (e, 1) : inner, from, to));
  if (TREE_CODE (e) == SAVE_EXPR)
    return e;
  tree result = copy_node (e);
  for (int i = 0; i < TREE_OPERAND_LENGTH (e); i++)
    TREE_OPERAND (result, i) = with_position (TREE_OPERAND (e, i), from, to);
  return result;
}

/* The starpu_gcc_bin_type for MADE.  */
tree
describe_bins (const update &made, location_t where)
{
  static const std::map<tree_code, starpu_gcc_operator> operators
      = { { PLUS_EXPR, STARPU_GCC_ADD },    { MULT_EXPR, STARPU_GCC_MULTIPLY },
          { MIN_EXPR, STARPU_GCC_MIN },     { MAX_EXPR, STARPU_GCC_MAX },
          { BIT_AND_EXPR, STARPU_GCC_AND }, { TRUTH_AND_EXPR, STARPU_GCC_AND },
          { BIT_IOR_EXPR, STARPU_GCC_OR },  { TRUTH_OR_EXPR, STARPU_GCC_OR },
          { BIT_XOR_EXPR, STARPU_GCC_XOR } };
  static int count;
  tree type = plain_type (made.place);
  bool skips_nans = made.is_extreme () && made.relation == ERROR_MARK;
  using described = starpu_gcc_bin_type;
  return address_of (static_variable (
      "starpu_gcc.bins" + std::to_string (count++),
      structure (
          "starpu_gcc_bin_type", sizeof (described),
          { { MEMBER (described, file),
              string_constant (user_file (where) + '\0') },
            { MEMBER (described, line), line_constant (where) },
            { MEMBER (described, size), TYPE_SIZE_UNIT (type) },
            { MEMBER (described, number),
              int_constant (number_kind (type).value_or (STARPU_GCC_SIGNED)) },
            { MEMBER (described, operation),
              int_constant (operators.at (made.operation)) },
            { MEMBER (described, replacements),
              int_constant (skips_nans ? STARPU_GCC_NUMBER_REPLACES_NAN
                                       : 0) } })));
}

/* What stands for COPY, an occurrence of a place of TYPE or of its address,
   once CHANGE has given that another address.  */
tree
readdress (tree copy, tree type, const std::function<tree (tree)> &change)
{
  bool is_address = POINTER_TYPE_P (TREE_TYPE (copy)) && !POINTER_TYPE_P (type);
  tree address = change (
      fold_convert (ptr_type_node, is_address ? copy : address_of (copy)));
  if (is_address)
    return fold_convert (TREE_TYPE (copy), address);
  tree result
      = build1 (INDIRECT_REF, TREE_TYPE (copy),
                fold_convert (build_pointer_type (TREE_TYPE (copy)), address));
  TREE_SIDE_EFFECTS (result) = 1;
  return result;
}

/* The statement that accumulates PART into the element at ADDRESS by
   compare-and-swap, with new variables of CHILD; or null if MADE is not a
   simple enough update for that.  */
tree
accumulate_atomically (const update &made, tree address, tree part,
                       function_builder &child)
{
  tree type = plain_type (made.place);
  int width = exact_log2 (int_size_in_bytes (type));
  if (made.is_extreme () || !is_number (made.place) || width < 0 || width > 3
      || TREE_CODE (type) == BOOLEAN_TYPE || settings.check
      || get_object_alignment (made.place) < tree_to_uhwi (TYPE_SIZE (type)))
    return NULL_TREE;
  auto sized = [=] (built_in_function for_bytes) {
    return builtin_decl_explicit (
        static_cast<built_in_function> (for_bytes + width));
  };
  tree load = sized (BUILT_IN_ATOMIC_LOAD_1);
  tree bits = TREE_TYPE (TREE_TYPE (load));
  tree relaxed = int_constant (__ATOMIC_RELAXED);
  tree old = child.local (bits, "old");
  tree sum = fold_convert (
      type,
      accumulate (made.operation, build1 (VIEW_CONVERT_EXPR, type, old), part));
  tree has_swapped = build_call_expr (
      sized (BUILT_IN_ATOMIC_COMPARE_EXCHANGE_1), 6, address, address_of (old),
      build1 (VIEW_CONVERT_EXPR, bits, sum), boolean_true_node, relaxed,
      relaxed);
  tree leave = build1 (EXIT_EXPR, void_type_node, has_swapped);
  tree loop = build1 (LOOP_EXPR, void_type_node, leave);
  TREE_SIDE_EFFECTS (leave) = TREE_SIDE_EFFECTS (loop) = 1;
  return when (
      is_nonzero (address),
      in_sequence (
          { assign (old, build_call_expr (load, 2, address, relaxed)), loop }));
}

/* The value of the assignment or the statement FIRST is not used.  */
tree
then (tree first, tree second)
{
  return build2 (COMPOUND_EXPR, void_type_node, first, second);
}

}

block_totals::block_totals (const sharing &found, location_t where,
                            outliner &mover, function_builder &child,
                            const std::map<tree, tree> &privates)
    : m_where (where), m_mover (mover), m_child (child)
{
  for (const reduction &each : found.reductions)
    add_reduction (each, privates);
  for (const histogram &each : found.histograms)
    add_histogram (each);
  if (flag_exceptions && m_bytes > 0)
    m_progress = keep (child.local (tree_type<int64_t> (), "progress"),
                       int_constant (begun));
}

tree
block_totals::complete () const
{
  return m_progress ? assign (m_progress, int_constant (completed))
                    : build_empty_stmt (m_where);
}

tree
block_totals::discard (tree record) const
{
  std::vector<tree> code;
  for (auto [bins, described] : m_bins)
    code.push_back (
        call (m_where, RUNTIME_FUNCTION (starpu_gcc_merge_bins),
              { null_pointer_node, address_of (kept (record, bins)) }));
  return in_sequence (code);
}

/* Have each block start with the child's VARIABLE as INITIAL, unless that is
   null, and leave it in its record.  */
tree
block_totals::keep (tree variable, tree initial)
{
  if (initial)
    m_start.push_back (assign (variable, initial));
  m_kept.emplace_back (variable, m_bytes);
  m_bytes += (int_size_in_bytes (TREE_TYPE (variable)) + record_alignment - 1)
             / record_alignment * record_alignment;
  return variable;
}

tree
block_totals::kept (tree record, tree variable) const
{
  auto found = std::find_if (m_kept.begin (), m_kept.end (), [=] (auto &each) {
    return each.first == variable;
  });
  return read_member (record, { "", found->second, TREE_TYPE (variable) });
}

/* Give the updates of FOUND a variable for their PLACE, which is that of their
   COMPANION counted from 1, or else their own.  */
block_totals::stand_in
block_totals::redirect (const reduction &found, tree place, size_t companion)
{
  stand_in made{ place, m_child.local (plain_type (place), "total"),
                 NULL_TREE };
  suppress_all_warnings (made.value);
  if (DECL_P (place))
    {
      m_mover.replace (place, made.value);
      return made;
    }

  m_has_bookkeeping = true;
  made.address
      = keep (m_child.local (ptr_type_node, "place"), null_pointer_node);
  for (const use &each : found.uses)
    for (tree node : !each.made ? std::vector<tree>{ each.place }
                                : each.made->occurrences_of (
                                    companion ? TREE_OPERAND (
                                        each.made->companions[companion - 1], 0)
                                              : each.place))
      m_mover.wrap (node, [=] (tree copy) {
        return readdress (copy, plain_type (place), [=] (tree address) {
          return build2 (COMPOUND_EXPR, ptr_type_node,
                         assign (made.address, address),
                         fold_convert (ptr_type_node, address_of (made.value)));
        });
      });
  return made;
}

void
block_totals::add_reduction (const reduction &found,
                             const std::map<tree, tree> &privates)
{
  const use &first = found.uses[0];
  const update *made = first.made.get ();
  tree type = plain_type (first.place);

  total added{ &first };
  if (auto own = privates.find (first.root); own != privates.end ())
    added.places.push_back ({ part_of (first.root, first.part, type),
                              part_of (own->second, first.part, type),
                              NULL_TREE });
  else
    added.places.push_back (redirect (found, first.place, 0));
  /* A flag starts as what it is not set to.  */
  tree initial = !made
                     ? (integer_zerop (first.constant) ? build_one_cst (type)
                                                       : build_zero_cst (type))
                 : made->key ? m_mover.pass (first.place)
                             : identity (*made);
  keep (added.places[0].value, initial);

  for (size_t i = 0; made && i < made->companions.size (); i++)
    {
      added.places.push_back (redirect (
          found, bare (TREE_OPERAND (made->companions[i], 0)), i + 1));
      keep (added.places.back ().value, NULL_TREE);
    }
  auto after_each_store = [&] (tree variable, tree value) {
    m_has_bookkeeping = true;
    for (const use &each : found.uses)
      m_mover.wrap (each.made->store, [=] (tree copy) {
        return then (copy, assign (variable, unshare_expr (value)));
      });
  };
  bool is_truth = made
                  && (made->operation == TRUTH_AND_EXPR
                      || made->operation == TRUTH_OR_EXPR)
                  && TREE_CODE (type) != BOOLEAN_TYPE;
  if (made && !found.is_in_private
      && (made->key || !made->companions.empty () || made->is_negated
          || is_truth))
    after_each_store (
        added.is_set
        = keep (m_child.local (integer_type_node, "is_set"), integer_zero_node),
        integer_one_node);
  if (made && made->is_negated && HONOR_NANS (type))
    {
      tree flag = added.has_forgotten
          = keep (m_child.local (integer_type_node, "has_forgotten"),
                  integer_zero_node);
      tree own = added.places[0].value;
      after_each_store (
          flag, build2 (BIT_IOR_EXPR, integer_type_node, flag,
                        fold_convert (integer_type_node,
                                      build2 (UNORDERED_EXPR, boolean_type_node,
                                              own, own))));
    }
  m_totals.push_back (added);
}

void
block_totals::add_histogram (const histogram &found)
{
  m_has_bookkeeping = true;
  const update &first = *found.uses[0].made;
  tree type = plain_type (first.place);
  tree described = describe_bins (first, m_where);
  tree address = m_child.local (ptr_type_node, "element");
  std::function<tree (tree)> change;
  if (found.is_atomic)
    {
      tree part = m_child.local (type, "part");
      change = [=] (tree element) {
        return build2 (COMPOUND_EXPR, ptr_type_node, assign (address, element),
                       fold_convert (ptr_type_node, address_of (part)));
      };
      for (const use &each : found.uses)
        {
          tree store = accumulate_atomically (first, address, part, m_child);
          if (!store)
            store = call (
                m_where, RUNTIME_FUNCTION (starpu_gcc_update_bin),
                { unshare_expr (described), address, address_of (part) });
          m_mover.wrap (
              each.made->statement, [=, start = identity (first)] (tree copy) {
                return in_sequence ({ assign (part, start),
                                      assign (address, null_pointer_node), copy,
                                      unshare_expr (store) });
              });
        }
    }
  else
    {
      tree bins = m_child.local (
          build_array_type_nelts (sizetype,
                                  sizeof (starpu_gcc_bins) / sizeof (size_t)),
          "bins");
      m_bins.emplace_back (
          keep (bins, build_constructor (TREE_TYPE (bins), nullptr)),
          described);
      change = [=, where = m_where] (tree element) {
        auto word = [=] (size_t offset) {
          return build4 (ARRAY_REF, sizetype, bins,
                         size_int (offset / sizeof (size_t)), NULL_TREE,
                         NULL_TREE);
        };
        tree number = fold_convert (sizetype, address);
        tree is_inside
            = build2 (LT_EXPR, boolean_type_node,
                      size_binop (MINUS_EXPR, number,
                                  word (offsetof (starpu_gcc_bins, low))),
                      word (offsetof (starpu_gcc_bins, size)));
        tree chosen = build3 (
            COND_EXPR, ptr_type_node, is_inside,
            fold_convert (
                ptr_type_node,
                size_binop (PLUS_EXPR, number,
                            word (offsetof (starpu_gcc_bins, shift)))),
            call (where, RUNTIME_FUNCTION (starpu_gcc_find_bin),
                  { unshare_expr (described), address_of (bins), address }));
        return build2 (COMPOUND_EXPR, ptr_type_node, assign (address, element),
                       chosen);
      };
    }
  for (const use &each : found.uses)
    for (tree node : each.made->occurrences_of (each.place))
      m_mover.wrap (node,
                    [=] (tree copy) { return readdress (copy, type, change); });
}

tree
block_totals::finish (tree record) const
{
  std::vector<tree> code;
  for (auto [variable, offset] : m_kept)
    code.push_back (assign (kept (record, variable), unshare_expr (variable)));
  return in_sequence (code);
}

tree
block_totals::merge (const total &merged, tree record) const
{
  auto home = [&] (const stand_in &each) {
    tree type = plain_type (each.value);
    return each.address ? build1 (INDIRECT_REF, type,
                                  fold_convert (build_pointer_type (type),
                                                kept (record, each.address)))
                        : unshare_expr (each.place);
  };
  const stand_in &own = merged.places[0];
  auto part = [&] { return kept (record, own.value); };
  std::vector<tree> take;
  for (const stand_in &each : merged.places)
    take.push_back (assign (home (each), kept (record, each.value)));

  const update *made = merged.first->made.get ();
  tree code;
  if (!made)
    code = when (
        build2 (EQ_EXPR, boolean_type_node, part (),
                fold_convert (plain_type (own.value), merged.first->constant)),
        in_sequence (take));
  else if (!made->is_extreme ())
    code = assign (home (own),
                   accumulate (made->operation, home (own), part ()));
  else if (made->relation == ERROR_MARK)
    code = assign (home (own),
                   call_mathematics (
                       m_where, made->operation == MIN_EXPR ? "fmin" : "fmax",
                       plain_type (own.value), { home (own), part () }));
  else
    {
      tree wins = made->key
                      ? build2 (made->relation, boolean_type_node,
                                with_position (made->key, own.place, part ()),
                                with_position (made->key, own.place, own.place))
                      : build2 (made->relation, boolean_type_node, part (),
                                home (own));
      if (made->is_negated)
        wins = build1 (TRUTH_NOT_EXPR, boolean_type_node, wins);
      if (merged.has_forgotten)
        wins = build2 (TRUTH_ORIF_EXPR, boolean_type_node,
                       is_nonzero (kept (record, merged.has_forgotten)), wins);
      code = when (wins, in_sequence (take));
    }
  /* A place that was never updated may not be there.  */
  tree proof = merged.is_set ? merged.is_set : own.address;
  return proof ? when (is_nonzero (kept (record, proof)), code) : code;
}

tree
block_totals::merge (tree record) const
{
  std::vector<tree> code;
  for (const total &each : m_totals)
    code.push_back (merge (each, record));
  for (auto [bins, described] : m_bins)
    code.push_back (
        call (m_where, RUNTIME_FUNCTION (starpu_gcc_merge_bins),
              { unshare_expr (described), address_of (kept (record, bins)) }));
  return in_sequence (code);
}

}
