/* The functions that list the regions of a task's call.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/footprints.h"

#include "lowering/formulas.h"
#include "lowering/runtime.h"
#include "frontend/extents.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

using footprints::region;

class lister_builder
{
public:
  lister_builder (const task &owner, const packed_arguments &packed,
                  const char *name)
      : m_where (DECL_SOURCE_LOCATION (owner.function)),
        m_lister (symbol_for (owner.function, name), m_where,
                  std::vector<const char *>{ "list", "arguments" }),
        m_values (m_lister, owner, packed), m_owner (owner), m_packed (packed),
        m_footprint (*owner.footprint)
  {
  }

  tree
  define (const std::vector<region> &regions)
  {
    for (const region &each : regions)
      add_region (each, each.flags & STARPU_GCC_IS_UNTRACKED);
    m_values.forget ();
    for (const auto &[address, cell] : m_footprint.watched)
      add_call (RUNTIME_FUNCTION (starpu_gcc_watch),
                { m_values.describe ("a pointer that it changes", m_where,
                                     STARPU_GCC_BYTES, false, 0, -1, cell),
                  m_values.evaluate (address, false) });
    for (size_t i = 0; i < m_owner.parameters.size (); i++)
      if (const std::optional<formula> &value
          = m_owner.parameters[i].implicit_value)
        {
          tree field = m_packed.field (i);
          m_lister.add (
              assign (member_value (
                          m_lister.parameter (1),
                          build_nonstandard_integer_type (
                              8 * int_size_in_bytes (TREE_TYPE (field)), true),
                          int_byte_position (field)),
                      m_values.evaluate (*value, false)));
        }
    return address_of (m_lister.finish ());
  }

private:
  tree
  new_label ()
  {
    tree label = build_decl (m_where, LABEL_DECL, NULL_TREE, void_type_node);
    DECL_CONTEXT (label) = m_lister.function ();
    DECL_ARTIFICIAL (label) = DECL_IGNORED_P (label) = 1;
    return label;
  }

  void
  place (tree label)
  {
    m_lister.add (build1 (LABEL_EXPR, void_type_node, label));
  }

  void
  jump (tree label)
  {
    TREE_USED (label) = 1;
    m_lister.add (build1 (GOTO_EXPR, void_type_node, label));
  }

  void
  jump_if (tree_code code, tree a, tree b, tree label)
  {
    TREE_USED (label) = 1;
    m_lister.add (build3 (
        COND_EXPR, void_type_node, build2 (code, boolean_type_node, a, b),
        build1 (GOTO_EXPR, void_type_node, label), void_node));
  }

  void
  add_call (tree function, std::vector<tree> arguments)
  {
    arguments.insert (arguments.begin (), m_lister.parameter (0));
    m_lister.add (call (m_where, function, arguments));
  }

  void
  check_overflow (tree failed)
  {
    if (tree flag = m_values.take_overflow ())
      jump_if (NE_EXPR, flag, int_constant (0), failed);
  }

  /* Go to SKIPPED if a condition among TESTS is false, or to FAILED if an
     assumption is.  */
  void
  add_tests (const std::vector<footprints::test> &tests, tree skipped,
             tree failed)
  {
    for (const footprints::test &each : tests)
      {
        tree truth = m_values.evaluate (each.truth, each.is_sure);
        check_overflow (failed);
        jump_if (EQ_EXPR, truth, int_constant (0),
                 each.is_assumption ? failed : skipped);
      }
  }

  /* A function that finds the calling thread's instance of what MADE is in, if
     that is to be lent.  */
  tree
  define_locator (const region &made)
  {
    const footprints::atom &root = m_footprint.found.atoms[made.root];
    if (root.code != footprints::op::global || !DECL_THREAD_LOCAL_P (root.decl)
        || (made.flags & STARPU_GCC_STAYS_WITH_CALLER))
      return null_pointer_node;
    function_builder locator (
        symbol_for (m_lister.function (),
                    "locate" + std::to_string (m_locators++)),
        m_where, std::vector<const char *>{ "address" });
    locator.add (
        assign (build_simple_mem_ref (fold_convert (
                    build_pointer_type (ptr_type_node), locator.parameter (0))),
                address_of (root.decl)));
    return address_of (locator.finish ());
  }

  void
  add_use (const region &made, int flags, tree failed)
  {
    bool is_sure = made.is_reached;
    tree address = m_values.evaluate (made.address, is_sure);
    tree width = m_values.evaluate (made.width, is_sure);
    std::vector<tree> numbers;
    for (const region::dimension &each : made.dimensions)
      for (const formula *part : { &each.count, &each.stride })
        numbers.push_back (m_values.evaluate (*part, is_sure));
    std::vector<tree> limit;
    if (made.is_confined)
      limit = { m_values.evaluate (made.fallback->address, is_sure),
                m_values.evaluate (made.fallback->width, is_sure) };
    check_overflow (failed);

    if (made.is_confined)
      add_call (RUNTIME_FUNCTION (starpu_gcc_confine), limit);
    /* For a shape other than plain bytes, it is enough that the body surely
       reaches the object.  */
    if (made.shape != STARPU_GCC_BYTES && is_sure)
      flags |= STARPU_GCC_IS_SURE;
    tree description
        = m_values.describe (made.name, made.origin->location, made.shape,
                             made.writes, made.flags | flags, made.parameter,
                             made.origin->cell, define_locator (made));
    if (numbers.empty ())
      return add_call (RUNTIME_FUNCTION (starpu_gcc_use),
                       { description, address, width });
    tree dimensions = m_lister.local (
        build_array_type_nelts (long_long_integer_type_node, numbers.size ()),
        "dimensions");
    for (size_t i = 0; i < numbers.size (); i++)
      m_lister.add (
          assign (build4 (ARRAY_REF, long_long_integer_type_node, dimensions,
                          size_int (i), NULL_TREE, NULL_TREE),
                  numbers[i]));
    add_call (RUNTIME_FUNCTION (starpu_gcc_use_rows),
              { description, address, width, address_of (dimensions),
                size_int (made.dimensions.size ()) });
  }

  /* Add the loops of MADE from number DEPTH on, and its use inside them.  */
  void
  add_loops (const region &made, int flags, size_t depth, tree failed)
  {
    tree done = new_label ();
    add_tests (depth < made.loops.size () ? made.loops[depth].tests
                                          : made.tests,
               done, failed);
    if (depth == made.loops.size ())
      {
        add_use (made, flags, failed);
        return place (done);
      }

    const region::enumeration &loop = made.loops[depth];
    bool is_sure = loop.tests.empty () || loop.tests.back ().is_sure;
    tree index = m_values.variable_of (loop.index);
    m_lister.add (assign (index, m_values.evaluate (loop.first, is_sure)));
    tree last = m_values.evaluate (loop.last, is_sure);
    check_overflow (failed);
    tree again = new_label ();
    place (again);
    jump_if (GT_EXPR, index, last, done);
    add_loops (made, flags, depth + 1, failed);
    m_lister.add (assign (index, build2 (PLUS_EXPR, long_long_integer_type_node,
                                         index, int_constant (1))));
    jump (again);
    place (done);
  }

  /* Add MADE, with more FLAGS.  */
  void
  add_region (const region &made, int flags)
  {
    m_values.forget ();
    tree failed = new_label ();
    if (made.shape == STARPU_GCC_ANYWHERE)
      return add_call (
          RUNTIME_FUNCTION (starpu_gcc_use),
          { m_values.describe (made.name, made.origin->location, made.shape,
                               made.writes, made.flags | flags, made.parameter,
                               0),
            int_constant (0), int_constant (1) });
    add_loops (made, flags, 0, failed);
    if (!TREE_USED (failed))
      return;
    tree done = new_label ();
    jump (done);
    place (failed);
    region anywhere = made;
    anywhere.shape = STARPU_GCC_ANYWHERE;
    add_region (made.fallback ? *made.fallback : anywhere, flags);
    place (done);
  }

  location_t m_where;
  function_builder m_lister;
  formula_builder m_values;
  const task &m_owner;
  const packed_arguments &m_packed;
  footprints::task_footprint &m_footprint;
  int m_locators = 0;
};

}

std::pair<tree, tree>
define_listers (const task &owner, const packed_arguments &packed)
{
  const footprints::task_footprint &made = *owner.footprint;
  if (made.narrow.empty ()
      && (owner.parameters.empty ()
          || !owner.parameters.back ().implicit_value))
    return { null_pointer_node, null_pointer_node };
  return {
    lister_builder (owner, packed, "footprint").define (made.narrow),
    made.wide.empty ()
        ? null_pointer_node
        : lister_builder (owner, packed, "wide_footprint").define (made.wide)
  };
}

}
