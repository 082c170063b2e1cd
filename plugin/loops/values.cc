/* Following the expressions of a parallel loop's body, and where its pointers
   lead.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "generic/cxx.h"
#include "loops/expressions.h"
#include "loops/walker.h"
#include "trees.h"

namespace starpu_gcc::loops
{

namespace
{

/* How many variables' definitions are looked through for one subscript.  */
constexpr int most_definitions = 8;

HOST_WIDE_INT
bits_in (tree type)
{
  HOST_WIDE_INT bytes = COMPLETE_TYPE_P (type) ? int_size_in_bytes (type) : -1;
  return bytes < 0 ? HOST_WIDE_INT_MAX / 2 : bytes * BITS_PER_UNIT;
}

bool
is_reference (tree t)
{
  return DECL_P (t) || handled_component_p (t) || TREE_CODE (t) == INDIRECT_REF
         || TREE_CODE (t) == MEM_REF;
}

/* A part of a subscript that varies, and what it is multiplied by.  */
struct term
{
  tree variable;
  HOST_WIDE_INT factor;
  std::vector<tree> symbols;
};

}

walker::target
walker::variable (tree decl)
{
  if (VAR_P (decl) && DECL_HAS_VALUE_EXPR_P (decl))
    return place_of (DECL_VALUE_EXPR (decl));

  target at{ NULL_TREE,
             { 0, bits_in (TREE_TYPE (decl)) },
             false,
             std::to_string (DECL_UID (decl)) + " " };
  bool is_callees = std::any_of (
      m_frames.begin (), m_frames.end (),
      [=] (const frame &each) { return DECL_CONTEXT (decl) == each.callee; });
  if (!is_local (decl))
    return at;
  if (m_watched ? decl == m_watched
                : !m_inner.count (decl) && !is_callees
                      && (DECL_CONTEXT (decl) || m_frames.empty ()))
    at.root = decl;
  else
    at.is_inner = true;
  return at;
}

/* Whether INDEX is another for each iteration, as far as its form tells: it is
   a multiple of a counter, and nothing else in it moves at the same pace, or
   depends on the iteration in another way.  */
bool
walker::keeps_apart (tree index) const
{
  std::vector<term> terms;
  bool is_linear = true;
  auto level_of = [this] (tree e) {
    variation most = variation::none;
    walk (e, [&] (tree t) {
      if (auto known = m_levels.find (t);
          m_counters.count (t) || known != m_levels.end ())
        most = std::max (most, m_counters.count (t) ? variation::iteration
                                                    : known->second);
      return true;
    });
    return most;
  };
  std::function<void (term, int)> add = [&] (term part, int definitions) {
    tree e = bare (part.variable);
    auto with
        = [&] (tree inner, HOST_WIDE_INT factor = 1, tree symbol = NULL_TREE) {
            term next{ inner, part.factor * factor, part.symbols };
            if (symbol)
              next.symbols.push_back (symbol);
            add (next, definitions + DECL_P (e));
          };
    auto definition = m_definitions.find (e);
    int varying = TREE_CODE (e) == MULT_EXPR
                  && level_of (TREE_OPERAND (e, 0)) == variation::none;
    if (level_of (e) == variation::none)
      return;
    if (TREE_CODE (e) == PLUS_EXPR || TREE_CODE (e) == MINUS_EXPR
        || TREE_CODE (e) == NEGATE_EXPR)
      for (int i = 0; i < TREE_OPERAND_LENGTH (e); i++)
        with (TREE_OPERAND (e, i));
    else if (tree scale = TREE_CODE (e) == MULT_EXPR
                              ? bare (TREE_OPERAND (e, !varying))
                              : NULL_TREE;
             scale && level_of (scale) == variation::none)
      TREE_CODE (scale) == INTEGER_CST &&part.factor < INT32_MAX
          ? with (TREE_OPERAND (e, varying),
                  absu_hwi (static_cast<int32_t> (TREE_INT_CST_LOW (scale))))
          : with (TREE_OPERAND (e, varying), 1, scale);
    else if (definition != m_definitions.end () && definition->second
             && definitions < most_definitions)
      with (definition->second);
    else if (tree expanded
             = definitions < most_definitions ? expand_call (e) : NULL_TREE)
      add ({ expanded, part.factor, part.symbols }, definitions + 1);
    else if (DECL_P (e))
      terms.push_back ({ e, part.factor, part.symbols });
    else
      is_linear = false;
  };
  add ({ index, 1, {} }, 0);

  auto is_counter = [this] (const term &each) {
    return m_counters.count (each.variable) != 0;
  };
  auto own = std::find_if (terms.begin (), terms.end (), is_counter);
  return is_linear && own != terms.end ()
         && std::all_of (terms.begin (), terms.end (), [&] (const term &each) {
              return is_counter (each) || each.factor != own->factor
                     || !std::equal (
                         each.symbols.begin (), each.symbols.end (),
                         own->symbols.begin (), own->symbols.end (),
                         [] (tree a, tree b) { return same (a, b); });
            });
}

/* CALLED gives a pointer to AT.  If it is a call of a simple function, such as
   one that returns `&m->data[i * m->ld + j]', note whether that is another
   element or row in each iteration.  */
void
walker::look_through_call (tree called, target &at)
{
  tree expanded = expand_call (called);
  if (!expanded || at.root)
    return;
  size_t uses = found.uses.size ();
  int64_t weight = found.weight;
  target inside = pointee (expanded);
  found.uses.resize (uses);
  found.weight = weight;
  m_before_call = std::min (m_before_call, uses);
  at.is_own |= inside.is_own;
  at.is_own_pointer |= inside.is_own_pointer;
}

void
walker::subscript (target &at, tree index)
{
  at.address = std::max (at.address, value (index));
  at.is_own |= keeps_apart (index);
  at.is_indexed = true;
}

walker::target
walker::place_of (tree reference)
{
  tree t = bare (reference);
  switch (TREE_CODE (t))
    {
    case VAR_DECL:
    case PARM_DECL:
    case RESULT_DECL:
      return variable (t);
    case INDIRECT_REF:
    case MEM_REF:
      {
        target at = pointee (TREE_OPERAND (t, 0));
        if (TREE_CODE (t) == MEM_REF && !integer_zerop (TREE_OPERAND (t, 1)))
          at.is_indexed = true;
        else if (HOST_WIDE_INT bits = bits_in (TREE_TYPE (t));
                 !at.is_indexed && at.part.first + bits < at.part.limit)
          at.part.limit = at.part.first + bits;
        return at;
      }
    case ARRAY_REF:
      {
        target at = place_of (TREE_OPERAND (t, 0));
        subscript (at, TREE_OPERAND (t, 1));
        return at;
      }
    case COMPONENT_REF:
      {
        target at = place_of (TREE_OPERAND (t, 0));
        tree field = TREE_OPERAND (t, 1);
        if (!at.path.empty ())
          at.path += std::to_string (DECL_UID (field)) + " ";
        if (!at.is_indexed && TREE_CODE (field) == FIELD_DECL
            && tree_fits_shwi_p (bit_position (field)) && DECL_SIZE (field)
            && tree_fits_shwi_p (DECL_SIZE (field)))
          {
            at.part.first += int_bit_position (field);
            at.part.limit = at.part.first + tree_to_shwi (DECL_SIZE (field));
          }
        return at;
      }
    case REALPART_EXPR:
    case IMAGPART_EXPR:
      {
        target at = place_of (TREE_OPERAND (t, 0));
        if (!at.is_indexed)
          (TREE_CODE (t) == REALPART_EXPR ? at.part.limit : at.part.first)
              = at.part.first + bits_in (TREE_TYPE (t));
        return at;
      }
    default:
      if (handled_component_p (t))
        return place_of (TREE_OPERAND (t, 0));
      target temporary{
        NULL_TREE, {}, false, "", DECL_P (t) ? variation::none : value (t)
      };
      temporary.is_inner
          = TREE_CODE (t) != COND_EXPR && TREE_CODE (t) != COMPOUND_EXPR;
      return temporary;
    }
}

walker::target
walker::pointee (tree pointer)
{
  tree t = bare (pointer);
  if (auto known = m_evaluated.find (t); known != m_evaluated.end ())
    return known->second.second;
  if (m_skipped.count (t))
    return { NULL_TREE, {}, false, "", variation::none, false, true };

  target at;
  if (TREE_CODE (t) == ADDR_EXPR)
    {
      tree object = TREE_OPERAND (t, 0);
      if (m_skipped.count (bare (object)))
        return { NULL_TREE, {}, false, "", variation::none, false, true };
      at = place_of (object);
      /* A callee that is given a temporary's address may read its value.  */
      if (at.is_inner && !is_reference (bare (object)))
        return at;
      if (tree base
          = at.is_inner ? get_base_address (bare (object)) : NULL_TREE;
          base && DECL_P (base))
        {
          m_addressed.push_back (base);
          at.address = std::max (at.address, m_levels[base]);
        }
      at.is_indexed |= TREE_CODE (TREE_TYPE (object)) == ARRAY_TYPE;
      return at;
    }
  if (TREE_CODE (t) == POINTER_PLUS_EXPR)
    {
      at = pointee (TREE_OPERAND (t, 0));
      at.is_own |= at.is_own_pointer;
      subscript (at, TREE_OPERAND (t, 1));
      return at;
    }
  if (TREE_CODE (t) == CALL_EXPR)
    {
      variation level;
      at = call (t, level);
      at.address = std::max (at.address, level);
      look_through_call (t, at);
      m_evaluated.insert_or_assign (t, std::pair (at.address, at));
      return at;
    }
  if (TREE_CODE (t) == COND_EXPR)
    {
      std::optional<target> chosen;
      variation level = conditional (
          t, [&] (tree arm) { chosen = either (chosen, pointee (arm), arm); });
      chosen->address = std::max (chosen->address, level);
      return *chosen;
    }
  if (TREE_CODE (t) == COMPOUND_EXPR)
    {
      statement (TREE_OPERAND (t, 0));
      return pointee (TREE_OPERAND (t, 1));
    }
  if (is_increment (t))
    {
      operation (t);
      return pointee (TREE_OPERAND (t, 0));
    }
  if (!is_reference (t))
    return { NULL_TREE, {}, false, "", operation (t) };

  if (tree captured = VAR_P (t) && !m_frames.empty ()
                          ? cxx::captured_variable (t)
                          : NULL_TREE;
      captured && TREE_CODE (TREE_TYPE (t)) == REFERENCE_TYPE
      && !POINTER_TYPE_P (TREE_TYPE (captured)))
    /* A lambda that the loop calls names the same variable that the loop
       does.  */
    return variable (captured);

  target holder = place_of (t);
  variation level = read (t, holder);
  if (auto known = m_pointers.find (t); known != m_pointers.end ())
    at = known->second;
  else
    {
      at.path
          = holder.path.empty () || holder.is_inner ? "" : holder.path + "*";
      at.is_own = m_counters.count (t);
      at.is_own_pointer = holder.is_own;
    }
  at.address = std::max (at.address, level);
  return at;
}

/* The value of REFERENCE, which is AT, is read.  */
variation
walker::read (tree reference, const target &at)
{
  record (use::reads, reference, at);
  tree base = at.root ? at.root : get_base_address (reference);
  auto known = m_levels.find (base);
  return std::max (at.address, m_counters.count (base)    ? variation::iteration
                               : known != m_levels.end () ? known->second
                                                          : variation::none);
}

/* POINTER, which leads to AT, goes out of sight.  */
void
walker::escape (tree pointer, const target &at)
{
  if (at.root)
    record (POINTER_TYPE_P (TREE_TYPE (pointer))
                    && TYPE_READONLY (TREE_TYPE (TREE_TYPE (pointer)))
                ? use::reads
                : use::escapes,
            pointer, at);
}

variation
walker::value (tree t)
{
  if (!t || TYPE_P (t) || CONSTANT_CLASS_P (t) || m_skipped.count (t))
    return variation::none;
  if (TREE_TYPE (t) && POINTER_TYPE_P (TREE_TYPE (t))
      && !is_increment (bare (t)) && TREE_CODE (bare (t)) != MODIFY_EXPR
      && TREE_CODE (bare (t)) != INIT_EXPR)
    {
      target at = pointee (t);
      escape (t, at);
      return at.address;
    }
  return operation (t);
}

/* Follow T, which is no statement, and whose value is not followed further.  */
variation
walker::operation (tree t)
{
  if (auto known = m_evaluated.find (t); known != m_evaluated.end ())
    return known->second.first;
  variation level = variation::none;
  switch (TREE_CODE (t))
    {
    case MODIFY_EXPR:
    case INIT_EXPR:
      assignment (TREE_OPERAND (t, 0), TREE_OPERAND (t, 1));
      return DECL_P (TREE_OPERAND (t, 0)) ? m_levels[TREE_OPERAND (t, 0)]
                                          : variation::iteration;
    case PREINCREMENT_EXPR:
    case POSTINCREMENT_EXPR:
    case PREDECREMENT_EXPR:
    case POSTDECREMENT_EXPR:
      {
        tree place = bare (TREE_OPERAND (t, 0));
        target at = place_of (place);
        level = read (place, at);
        bool is_shared
            = !at.root || (at.is_indexed && m_touched_arrays[at.root].empty ());
        if (auto pointer = m_pointers.find (place);
            pointer != m_pointers.end ())
          pointer->second.is_indexed = true;
        if (DECL_P (place))
          note_value (place, NULL_TREE, level);
        if (use *made = record (use::writes, place, at))
          made->value = variation::iteration;
        if (m_frames.empty () && !at.is_inner && !at.is_own && !at.path.empty ()
            && is_shared && !TREE_THIS_VOLATILE (place)
            && !is_untracked (place))
          found.hazards.push_back (
              { m_where, "several iterations may take their places from "
                             + quoted_name (place)
                             + "; compute each one's place beforehand" });
        return DECL_P (place) ? m_levels[place] : variation::iteration;
      }
    case CALL_EXPR:
      call (t, level);
      break;
    case COND_EXPR:
      {
        variation test = conditional (
            t, [&] (tree arm) { level = std::max (level, value (arm)); });
        return std::max (level, test);
      }
    case TRUTH_ANDIF_EXPR:
    case TRUTH_ORIF_EXPR:
      {
        level = value (TREE_OPERAND (t, 0));
        flow before = m_flow;
        bool diverges = level >= variation::control;
        m_divergent_branches += diverges;
        level = std::max (level, value (TREE_OPERAND (t, 1)));
        m_divergent_branches -= diverges;
        m_flow = before;
        return level;
      }
    case TARGET_EXPR:
      if (tree initial = TARGET_EXPR_INITIAL (t);
          initial && VOID_TYPE_P (TREE_TYPE (initial)))
        {
          statement (initial);
          level = variation::iteration;
        }
      else if (initial)
        {
          assignment (TARGET_EXPR_SLOT (t), initial);
          level = m_levels[TARGET_EXPR_SLOT (t)];
        }
      break;
    case SAVE_EXPR:
      level = value (TREE_OPERAND (t, 0));
      break;
    case CONSTRUCTOR:
      for (const constructor_elt &each : CONSTRUCTOR_ELTS (t))
        level = std::max (level, value (each.value));
      return level;
    case BIND_EXPR:
    case STATEMENT_LIST:
      statement (t);
      return variation::iteration;
    case ASM_EXPR:
      for (tree operands : { ASM_OUTPUTS (t), ASM_INPUTS (t) })
        for (tree each = operands; each; each = TREE_CHAIN (each))
          operands == ASM_OUTPUTS (t)
              ? assignment (TREE_VALUE (each), build_empty_stmt (m_where))
              : void (value (TREE_VALUE (each)));
      return variation::iteration;
    default:
      if (is_reference (t))
        return TREE_CODE (t) == FUNCTION_DECL || TREE_CODE (t) == FIELD_DECL
                       || TREE_CODE (t) == LABEL_DECL
                   ? level
                   : read (bare (t), place_of (t));
      if (strcmp (get_tree_code_name (TREE_CODE (t)), "aggr_init_expr") == 0)
        {
          call (t, level);
          break;
        }
      for (int i = 0; EXPR_P (t) && i < TREE_OPERAND_LENGTH (t); i++)
        if (tree operand = TREE_OPERAND (t, i);
            operand && COMPARISON_CLASS_P (t)
            && POINTER_TYPE_P (TREE_TYPE (operand)))
          level = std::max (level, pointee (operand).address);
        else if (operand && TREE_TYPE (operand)
                 && VOID_TYPE_P (TREE_TYPE (operand)))
          statement (operand);
        else
          level = std::max (level, value (operand));
      found.weight += TREE_CODE (t) == RDIV_EXPR
                              || TREE_CODE (t) == TRUNC_DIV_EXPR
                              || TREE_CODE (t) == TRUNC_MOD_EXPR
                          ? 8
                          : BINARY_CLASS_P (t);
      return level;
    }
  m_evaluated.insert_or_assign (
      t, std::pair (level, target{ NULL_TREE, {}, false, "", level }));
  return level;
}

}
