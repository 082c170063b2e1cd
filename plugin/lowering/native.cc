/* Emitting the code that runs an offloaded task on the host's cores.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/liveness.h"
#include "kernels/plan.h"
#include "kernels/polynomial.h"
#include "kernels/work.h"

#include "lowering/processors.h"

#include "lowering/ir-function.h"
#include "lowering/native.h"
#include "lowering/runtime.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

/* What all the copies of a `launch' or of `tiles' have in common.  */
const void *
description_of (const ir::statement &shared)
{
  return shared.band ? static_cast<const void *> (shared.band.get ())
                     : shared.launched.get ();
}

/* What the functions of one task have in common.  */
struct native_task
{
  tree task;
  std::string symbol;
  /* What may be read after each `launch' and each `tiles', by their
     descriptions.  */
  std::map<const void *, ir::expr_set> live_after{};
  /* For alias analysis: a number for each buffer.  */
  std::map<ir::expr, unsigned short> bases{};
  int functions = 0;

  void
  find_liveness (const ir::statements &list, const ir::liveness &at_end)
  {
    if (!contains_statement (list, [] (const ir::statement &each) {
          return each.is (ir::action::launch) || each.is (ir::action::tiles);
        }))
      return;
    std::vector<ir::liveness> after = at_end.after_each (list);
    for (size_t i = 0; i < list.size (); i++)
      {
        if (list[i].is (ir::action::launch) || list[i].is (ir::action::tiles))
          live_after[description_of (list[i])].insert (
              after[i].variables.begin (), after[i].variables.end ());
        ir::liveness inside = after[i].inside (list[i]);
        find_liveness (list[i].body, inside);
        find_liveness (list[i].otherwise, inside);
      }
  }
};

/* The variables that a shared body gets, each in a slot of eight bytes.  */
struct closure
{
  std::vector<ir::expr> variables;
  /* The variables whose slots hold their addresses rather than their
     values.  */
  ir::expr_set by_reference;

  tree
  slot (tree start, size_t index) const
  {
    ir::expr each = variables[index];
    return read_member (start, { "", 8 * index,
                                 by_reference.count (each)
                                     ? ptr_type_node
                                     : tree_type_of (each->type) });
  }
};

class native_function : public ir_function
{
public:
  /* Its own shared bodies are compiled for PROCESSORS.  */
  native_function (native_task &owner, const std::string &symbol,
                   location_t where, const std::vector<tree> &parameters,
                   std::vector<processor> processors)
      : ir_function (symbol, where, parameters), m_owner (owner),
        m_processors (std::move (processors))
  {
  }

  /* The code for LIST, after which its scratch memory is given back.  */
  tree
  lower_whole (const ir::statements &list)
  {
    std::vector<tree> code = { lower (list) };
    for (auto [handle, block] : m_blocks)
      code.push_back (
          call (m_where, RUNTIME_FUNCTION (starpu_gcc_unreserve), { block }));
    return in_sequence (code);
  }

  /* Keep the numbers among the task's PARAMETERS in registers.  */
  void
  load_scalars (const std::vector<ir::expr> &parameters)
  {
    for (ir::expr each : parameters)
      if (each && !each->type->is_aggregate ())
        load (each);
  }

  /* The size of the processor's vectors, if there are several processors to
     choose among.  */
  tree vector_bytes = NULL_TREE;

private:
  tree
  in_buffer (ir::expr place) override
  {
    ir::expr root = root_of (place);
    tree result = memory_at (
        fold_build_pointer_plus (value (root), offset (place)), place);
    if (!root->contents
        && (root->where == ir::storage::parameter
            || root->where == ir::storage::scratch))
      {
        MR_DEPENDENCE_CLIQUE (result) = buffer_clique;
        MR_DEPENDENCE_BASE (result)
            = m_owner.bases.try_emplace (root, m_owner.bases.size () + 1)
                  .first->second;
      }
    return result;
  }

  tree
  special_call (ir::expr e) override
  {
    if (e->name.rfind ("prefetch", 0) == 0)
      {
        tree bytes = speculative_value (
            simplified (e[1])
            * ir::number (static_cast<int64_t> (e[0]->type->element->size)));
        tree hint = build_call_expr (
            builtin_decl_explicit (BUILT_IN_PREFETCH), 3,
            fold_convert (const_ptr_type_node,
                          size_binop (PLUS_EXPR,
                                      fold_convert (sizetype, value (e[0])),
                                      fold_convert (sizetype, bytes))),
            integer_zero_node,
            build_int_cst (integer_type_node, e->name == "prefetch" ? 3 : 2));
        return build2 (COMPOUND_EXPR, integer_type_node, hint,
                       integer_zero_node);
      }
    if (e->name == "get_local_id")
      return build_zero_cst (tree_type<int64_t> ());
    return e->name.rfind ("get_", 0) == 0 ? value (m_group_ids.at (e[0]->value))
                                          : NULL_TREE;
  }

  tree
  lower_special (const ir::statement &source) override
  {
    if (source.is (ir::action::launch))
      return launch (source);
    if (source.is (ir::action::tiles))
      return run_tiles (source);
    gcc_assert (source.is (ir::action::allocate));
    tree &block = m_blocks[source.target];
    if (!block)
      block = evaluate (null_pointer_node, "scratch");
    ir::expr bytes = source.value
                     * ir::number (static_cast<int64_t> (
                         source.target->type->element->size));
    return in_sequence (
        { assign (block, call_with_site (m_where,
                                         RUNTIME_FUNCTION (starpu_gcc_reserve),
                                         { block, speculative_value (bytes) })),
          assign (variable (source.target), block) });
  }

  /* The variables that BODY needs from outside, apart from those that it is
     GIVEN.  BODY is the body of SOURCE, or stands in for it.  */
  closure
  closure_for (const ir::statement &source, const ir::statements &body,
               const std::vector<ir::expr> &given) const
  {
    closure made;
    ir::expr_set used = exposed_variables (body);
    for (ir::expr each : ir::effects (body).assigned)
      if (each->where != ir::storage::counter
          && (used.count (each)
              || m_owner.live_after.at (description_of (source)).count (each)))
        {
          used.insert (each);
          made.by_reference.insert (each);
        }
    for (ir::expr each : given)
      used.erase (each);
    for (ir::expr each : used)
      if (each->where != ir::storage::table)
        {
          made.variables.push_back (each);
          if (each->type->is_aggregate ())
            made.by_reference.insert (each);
        }
    return made;
  }

  /* Append to CODE what fills in SHARED, and return its address.  */
  tree
  pack (const closure &shared, std::vector<tree> &code)
  {
    tree slots = local (build_array_type_nelts (tree_type<int64_t> (),
                                                shared.variables.size () + 1),
                        "closure");
    for (size_t i = 0; i < shared.variables.size (); i++)
      if (ir::expr each = shared.variables[i]; shared.by_reference.count (each))
        code.push_back (assign (shared.slot (slots, i), address (each)));
      else
        code.push_back (assign (shared.slot (slots, i), value (each)));
    return address_of (slots);
  }

  using body_writer
      = std::function<void (native_function &, const processor &)>;

  /* A function with SHARED as its first parameter and then those of OTHERS,
     which WRITE fills in.  The result is the address of its version for the one
     of PROCESSORS that the program finds.  */
  tree
  outline (const std::vector<processor> &processors, const closure &shared,
           const std::vector<tree> &others, const body_writer &write)
  {
    tree chosen = NULL_TREE;
    for (auto each = processors.rbegin (); each != processors.rend (); ++each)
      {
        std::vector<tree> parameters
            = { new_parameter ("closure", ptr_type_node, m_where) };
        for (tree type : others)
          parameters.push_back (new_parameter ("range", type, m_where));
        native_function inner (
            m_owner, m_owner.symbol + std::to_string (++m_owner.functions),
            m_where, parameters, { *each });
        compile_for (inner.function (), *each, m_owner.task);
        /* Vector types are laid out for the current function's processor.  */
        inner.make_current ();
        for (size_t i = 0; i < shared.variables.size (); i++)
          if (tree slot = shared.slot (parameters[0], i);
              shared.by_reference.count (shared.variables[i]))
            inner.bind (shared.variables[i], inner.evaluate (slot, "shared"));
          else
            inner.set (shared.variables[i], slot);
        write (inner, *each);
        inner.finish ();
        tree own = fold_convert (ptr_type_node, address_of (inner.function ()));
        chosen
            = !chosen
                  ? own
                  : build3 (COND_EXPR, ptr_type_node,
                            build2 (GE_EXPR, boolean_type_node, vector_bytes,
                                    build_int_cst (integer_type_node,
                                                   static_cast<int> (
                                                       each->vectors.bytes))),
                            own, chosen);
      }
    return chosen;
  }

  /* Each group of the launch is an iteration of a shared loop.  */
  tree
  launch (const ir::statement &source)
  {
    ir::expr group = ir::counter (":group", ir::int64 (), true);
    ir::expr first = ir::variable (":first", ir::int64 ());
    ir::expr limit = ir::variable (":limit", ir::int64 ());
    ir::expr count = source.value[0];
    std::vector<ir::expr> ids = { group };
    if (source.value->operands.size () > 2)
      {
        ir::expr inner = source.value[2];
        count = count * inner;
        ids = { group / inner, group % inner };
      }
    ir::statements needs = source.body;
    needs.insert (needs.begin (), ir::assign (twin (first), ids.back ()));
    closure shared = closure_for (source, needs, { group });

    std::vector<tree> code;
    tree packed = pack (shared, code);
    tree body
        = outline (processors_for (loop_kind::other, m_processors), shared,
                   { tree_type<int64_t> (), tree_type<int64_t> () },
                   [&] (native_function &inner, const processor &) {
                     inner.m_group_ids = ids;
                     inner.set (first, inner.parameter (1));
                     inner.set (limit, inner.parameter (2));

                     inner.add (inner.lower_whole (
                         { ir::count_up (group, first, limit, source.body) }));
                   });
    code.push_back (call (
        m_where, RUNTIME_FUNCTION (starpu_gcc_parallel_for),
        { describe_loop (m_where, false, source.launched->is_steady), body,
          packed, value (count), speculative_value (source.limit) }));
    return in_sequence (code);
  }

  /* A local array that CODE fills with VALUES of TYPE.  The result is its
     address.  */
  tree
  array (tree type, const std::vector<tree> &values, std::vector<tree> &code)
  {
    tree made
        = local (build_array_type_nelts (type, values.size () + 1), "array");
    for (size_t i = 0; i < values.size (); i++)
      code.push_back (assign (
          build4 (ARRAY_REF, type, made, size_int (i), NULL_TREE, NULL_TREE),
          values[i]));
    return address_of (made);
  }

  tree
  describe_band (const ir::tiled_band &band)
  {
    using described = starpu_gcc_band;
    const described &shape = band.shape;
    std::vector<tree> roles;
    for (int each : shape.roles)
      roles.push_back (int_constant (each));
    std::string table (reinterpret_cast<const char *> (band.polyhedra.data ()),
                       band.polyhedra.size () * sizeof (int64_t));
    return address_of (static_variable (
        m_owner.symbol + std::to_string (++m_owner.functions),
        structure (
            "starpu_gcc_band", sizeof (described),
            { { MEMBER (described, depth), int_constant (shape.depth) },
              { MEMBER (described, independent),
                int_constant (shape.independent) },
              { MEMBER (described, roles),
                array_of (integer_type_node, roles) },
              { MEMBER (described, is_deeper), int_constant (shape.is_deeper) },
              { MEMBER (described, point_bytes),
                int_constant (shape.point_bytes) },
              { MEMBER (described, element_bytes),
                int_constant (shape.element_bytes) },
              { MEMBER (described, body_count),
                int_constant (shape.body_count) },
              { MEMBER (described, parameter_count),
                int_constant (shape.parameter_count) },
              { MEMBER (described, polyhedron_count),
                int_constant (shape.polyhedron_count) },
              { MEMBER (described, polyhedra), aligned_constant (table) } })));
  }

  tree
  run_tiles (const ir::statement &source)
  {
    const ir::tiled_band &band = *source.band;
    ir::statements needs = source.body;
    for (const auto &product : band.products)
      append (needs, product (m_processors[0].vectors));
    closure shared = closure_for (source, needs, band.sides);

    std::vector<tree> bodies;
    for (size_t i = 0; i <= band.products.size (); i++)
      bodies.push_back (outline (
          processors_for (i > 0                           ? loop_kind::product
                          : band.shape.element_bytes >= 4 ? loop_kind::stencil
                                                          : loop_kind::other,
                          m_processors),
          shared, { ptr_type_node },
          [&] (native_function &inner, const processor &chosen) {
            for (size_t side = 0; side < band.sides.size (); side++)
              inner.set (band.sides[side],
                         read_member (inner.parameter (1),
                                      { "", side * sizeof (int64_t),
                                        tree_type<int64_t> () }));
            inner.add (inner.lower_whole (
                i == 0 ? source.body : band.products[i - 1](chosen.vectors)));
          }));
    std::vector<tree> parameters;
    for (ir::expr each : source.value->operands)
      parameters.push_back (value (each));

    std::vector<tree> code;
    std::vector<tree> arguments
        = { describe_loop (m_where, false, true),
            describe_band (band),
            array (tree_type<int64_t> (), parameters, code),
            array (ptr_type_node, bodies, code),
            pack (shared, code),
            speculative_value (source.limit) };
    code.push_back (
        call (m_where, RUNTIME_FUNCTION (starpu_gcc_run_band), arguments));
    return in_sequence (code);
  }

  native_task &m_owner;
  std::vector<processor> m_processors;
  /* In the body of a launch, its group's number on each axis.  */
  std::vector<ir::expr> m_group_ids;
  /* The memory of each scratch handle that this function allocates.  */
  std::map<ir::expr, tree> m_blocks;
};

/* Whether the buffers that SOURCE uses have sizes, and none that it writes
   overlaps another.  FUNCTION has the parameters.  */
tree
buffers_are_apart (ir_function &function, const ir::function &source)
{
  ir::effects all (source.body);
  ir::expr_set written;
  for (ir::expr handle : all.stored)
    for (ir::expr buffer : buffers_of (handle))
      written.insert (buffer);

  tree holds = boolean_true_node;
  auto require = [&] (tree condition) {
    holds = fold_build2 (TRUTH_ANDIF_EXPR, boolean_type_node, holds, condition);
  };
  auto start = [&] (ir::expr buffer) {
    return fold_convert (sizetype, function.value (buffer));
  };
  auto ends_before = [&] (ir::expr a, ir::expr b) {
    tree bytes = function.speculative_value (
        source.lengths.at (a)
        * ir::number (static_cast<int64_t> (a->type->element->size)));
    return build2 (
        LE_EXPR, boolean_type_node,
        size_binop (PLUS_EXPR, start (a), fold_convert (sizetype, bytes)),
        start (b));
  };
  for (auto [a, length] : source.lengths)
    if (all.used.count (a))
      {
        require (is_true (function.value (less (ir::number (-1), length))));
        for (const auto &other : source.lengths)
          if (ir::expr b = other.first;
              a < b && all.used.count (b)
              && (written.count (a) || written.count (b)))
            require (build2 (TRUTH_ORIF_EXPR, boolean_type_node,
                             ends_before (a, b), ends_before (b, a)));
      }
  return holds;
}

}

tree
describe_loop (location_t where, bool calls_anything, bool is_steady)
{
  static int count;
  std::string file = user_file (where);
  using described = starpu_gcc_loop;
  return address_of (static_variable (
      "starpu_gcc.loop" + std::to_string (count++),
      structure (
          "starpu_gcc_loop", sizeof (described),
          { { MEMBER (described, file), string_constant (file + '\0') },
            { MEMBER (described, line), line_constant (where) },
            { MEMBER (described, calls_anything),
              int_constant (calls_anything) },
            { MEMBER (described, is_steady), int_constant (is_steady) } })));
}

tree
define_native (const std::string &symbol, const task &owner,
               const packed_arguments &packed, const offloaded_task &generated)
{
  const ir::generated_code &code = generated.code;
  location_t where = DECL_SOURCE_LOCATION (owner.function);
  native_task shared{ owner.function, symbol };
  shared.find_liveness (code.native, {});
  native_function root (
      shared, symbol, where,
      pointer_parameters ({ "arguments", "sizes", "has_run" }, where),
      native_processors ());
  compile_like (root.function (), owner.function);
  root.bind_arguments (owner, packed, generated.source);
  root.load_scalars (generated.source.parameters);

  tree host = root.local (
      build_array_type_nelts (tree_type<int64_t> (),
                              sizeof (starpu_gcc_host) / sizeof (int64_t)),
      "host");
  root.add (call (where, RUNTIME_FUNCTION (starpu_gcc_describe_host),
                  { address_of (host) }));
  root.set (code.units, read_member (host, MEMBER (starpu_gcc_host, cores)));
  root.set (code.small_nest,
            read_member (host, MEMBER (starpu_gcc_host, small_nest)));
  root.vector_bytes = root.evaluate (
      fold_convert (integer_type_node,
                    read_member (host, MEMBER (starpu_gcc_host, vector_bytes))),
      "vector_bytes");

  tree can_run = build2 (
      TRUTH_ANDIF_EXPR, boolean_type_node,
      is_true (root.speculative_value (code.native_condition)),
      build2 (TRUTH_ANDIF_EXPR, boolean_type_node, is_true (root.vector_bytes),
              buffers_are_apart (root, generated.source.code)));
  tree has_run
      = assign (read_member (root.parameter (2), { "", 0, integer_type_node }),
                integer_one_node);
  root.add (build3 (COND_EXPR, void_type_node, can_run,
                    in_sequence ({ root.lower_whole (code.native), has_run }),
                    build_empty_stmt (where)));
  return root.finish ();
}

}
