/* Loops that run a model's blocks in a given order.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/polyhedral/scanning.h"

#include <algorithm>
#include <isl/id.h>

namespace starpu_gcc::ir::polyhedral
{

namespace
{

/* More loops and blocks than this would take too long to compile.  */
constexpr int most_nodes = 160;

/* The quotient, rounded down, by a positive DIVISOR.  */
expr
divide_down (expr dividend, expr divisor)
{
  int64_t size = divisor->value;
  if (divisor.is (op::constant) && (size & (size - 1)) == 0)
    return binary (op::shift_right, dividend, number (__builtin_ctzll (size)));
  return choose (less (dividend, number (0)), dividend - divisor + number (1),
                 dividend)
         / divisor;
}

/* Turns isl's syntax tree into the IR.  */
class tree_reader
{
public:
  tree_reader (const model &nest, const loop_order &order, position where)
      : m_nest (nest), m_order (order), m_where (where)
  {
  }

  statements
  read (const isl::ast_node &node)
  {
    statements code;
    switch (ISL (ast_node_get_type) (node))
      {
      case isl_ast_node_for:
        return { read_loop (node) };
      case isl_ast_node_if:
        code = { branch (value (ISL (ast_node_if_get_cond) (node)),
                         read (ISL (ast_node_if_get_then) (node)), {},
                         m_where) };
        if (isl::holds (ISL (ast_node_if_has_else) (node)))
          code[0].otherwise = read (ISL (ast_node_if_get_else) (node));
        code[0].value = truth (code[0].value);
        return code;
      case isl_ast_node_block:
        {
          isl::ast_node_list children
              = ISL (ast_node_block_get_children) (node);
          for (int i = 0;
               i < static_cast<int> (ISL (ast_node_list_n_ast_node) (children));
               i++)
            append (code,
                    read (ISL (ast_node_list_get_ast_node) (children, i)));
          return code;
        }
      case isl_ast_node_user:
        return read_block (ISL (ast_node_user_get_expr) (node));
      default:
        throw over_budget ();
      }
  }

private:
  static std::string
  name_of (const isl::ast_expr &e)
  {
    isl_id *id = ISL (ast_expr_get_id) (e);
    if (!id)
      throw over_budget ();
    std::string name = ISL (id_get_name) (id);
    ISL (id_free) (id);
    return name;
  }

  static isl::ast_expr
  operand (const isl::ast_expr &e, int index)
  {
    return ISL (ast_expr_get_op_arg) (e, index);
  }

  void
  count_node ()
  {
    if (++m_nodes > most_nodes)
      throw over_budget ();
  }

  statement
  read_loop (const isl::ast_node &node)
  {
    count_node ();
    std::string name = name_of (ISL (ast_node_for_get_iterator) (node));
    expr first = value (ISL (ast_node_for_get_init) (node));
    expr own = m_counters[name] = counter (":" + name, int64 (), false);
    expr limit = first + number (1);
    expr step = number (1);
    if (!isl::holds (ISL (ast_node_for_is_degenerate) (node)))
      {
        isl::ast_expr test = ISL (ast_node_for_get_cond) (node);
        auto relation = ISL (ast_expr_get_op_type) (test);
        if ((relation != isl_ast_op_le && relation != isl_ast_op_lt)
            || value (operand (test, 0)) != own)
          throw not_affine ();
        limit = value (operand (test, 1)) + number (relation == isl_ast_op_le);
        step = value (ISL (ast_node_for_get_inc) (node));
      }

    size_t earlier = m_blocks.size ();
    statement loop = count_up (own, first, limit,
                               read (ISL (ast_node_for_get_body) (node)), step);
    loop.where = m_where;
    size_t level = std::stoul (name.substr (1));
    loop.is_independent
        = std::all_of (m_blocks.begin () + static_cast<ptrdiff_t> (earlier),
                       m_blocks.end (), [&] (size_t block) {
                         return level < m_order.at (block).size ()
                                && m_order.at (block)[level].is_independent;
                       });
    return loop;
  }

  statements
  read_block (const isl::ast_expr &instance)
  {
    count_node ();
    size_t block = std::stoul (name_of (operand (instance, 0)).substr (1));
    m_blocks.push_back (block);
    expr_map coordinates;
    for (size_t level = 0; level < m_nest.blocks[block].depth; level++)
      coordinates[coordinate (level)]
          = value (operand (instance, static_cast<int> (level) + 1));
    statements code = duplicate (m_nest.blocks[block].code);
    substitute (code, coordinates);
    return code;
  }

  expr
  value (const isl::ast_expr &e)
  {
    if (ISL (ast_expr_get_type) (e) == isl_ast_expr_int)
      return number (isl::integer (ISL (ast_expr_get_val) (e)));
    if (ISL (ast_expr_get_type) (e) == isl_ast_expr_id)
      {
        std::string name = name_of (e);
        return name[0] == 'c' ? m_counters.at (name)
                              : m_nest.parameter_named (name.c_str ());
      }

    static const std::map<int, op> operators
        = { { isl_ast_op_add, op::add },
            { isl_ast_op_sub, op::subtract },
            { isl_ast_op_mul, op::multiply },
            { isl_ast_op_div, op::divide },
            { isl_ast_op_pdiv_q, op::divide },
            { isl_ast_op_pdiv_r, op::remainder },
            { isl_ast_op_zdiv_r, op::remainder },
            { isl_ast_op_min, op::minimum },
            { isl_ast_op_max, op::maximum },
            { isl_ast_op_eq, op::equal },
            { isl_ast_op_le, op::less_equal },
            { isl_ast_op_lt, op::less },
            { isl_ast_op_ge, op::less_equal },
            { isl_ast_op_gt, op::less },
            { isl_ast_op_and, op::logical_and },
            { isl_ast_op_and_then, op::logical_and },
            { isl_ast_op_or, op::logical_or },
            { isl_ast_op_or_else, op::logical_or } };
    auto kind = ISL (ast_expr_get_op_type) (e);
    std::vector<expr> operands (ISL (ast_expr_get_op_n_arg) (e));
    for (size_t i = 0; i < operands.size (); i++)
      operands[i] = value (operand (e, static_cast<int> (i)));
    if (kind == isl_ast_op_minus)
      return unary (op::negate, operands[0]);
    if (kind == isl_ast_op_fdiv_q)
      return divide_down (operands[0], operands[1]);
    if (kind == isl_ast_op_select || kind == isl_ast_op_cond)
      return choose (truth (operands[0]), operands[1], operands[2]);
    if (!operators.count (kind))
      throw not_affine ();

    op code = operators.at (kind);
    if (kind == isl_ast_op_ge || kind == isl_ast_op_gt)
      std::swap (operands[0], operands[1]);
    for (expr &each : operands)
      each = code >= op::logical_and ? truth (each) : wide (each);
    expr result = operands[0];
    for (size_t i = 1; i < operands.size (); i++)
      result = binary (code, result, operands[i]);
    return result;
  }

  const model &m_nest;
  const loop_order &m_order;
  position m_where;
  std::map<std::string, expr> m_counters;
  /* The blocks that have been read so far.  */
  std::vector<size_t> m_blocks;
  int m_nodes = 0;
};

}

statements
scan (const model &nest, const loop_order &order,
      const std::map<size_t, isl::set> &domains, const isl::set &known,
      position where)
{
  size_t depth = 0;
  for (const auto &[block, levels] : order)
    depth = std::max (depth, levels.size ());

  isl::union_map schedule
      = ISL (union_map_read_from_str) (scheduling_context (), "{}");
  for (const auto &[block, levels] : order)
    {
      std::string time;
      for (size_t i = 0; i < depth; i++)
        time += (i ? "," : "")
                + (i < levels.size () ? nest.text (levels[i].value, 'x') : "0");
      isl::map own
          = nest.read_map (nest.instance (block, 'x') + "->[" + time + "]");
      schedule = ISL (union_map_add_map) (
          schedule.copy (),
          ISL (map_intersect_domain) (own.copy (), domains.at (block).copy ()));
    }

  /* One loop for all the blocks in it, with tests inside, rather than a copy
     for each range.  */
  std::string names;
  for (size_t i = 0; i < depth; i++)
    names += (i ? ",t" : "t") + std::to_string (i);
  isl::ast_build build = ISL (ast_build_set_options) (
      ISL (ast_build_from_context) (known.copy ()),
      ISL (union_map_read_from_str) (
          scheduling_context (),
          ("{[" + names + "]->atomic[level]}").c_str ()));
  return tree_reader (nest, order, where)
      .read (ISL (ast_build_node_from_schedule_map) (build, schedule.copy ()));
}

}
