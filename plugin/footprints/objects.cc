/* Interpreting lvalues, initializers and copies.
   SPDX-License-Identifier: GPL-3.0-or-later */

#define STARPU_GCC_WITH_CXX_FRONT_END
#include "footprints/interpreter.h"

#include "generic/cxx.h"
#include "library/types.h"
#include "generic/written.h"
#include "generic/debug-mode.h"

namespace starpu_gcc::footprints
{

namespace
{

bool
has_fixed_place (tree field)
{
  return field && TREE_CODE (field) == FIELD_DECL && DECL_FIELD_OFFSET (field)
         && TREE_CODE (DECL_FIELD_OFFSET (field)) == INTEGER_CST;
}

/* Whether the array FIELD may go on past its declared size.  */
bool
is_flexible (tree field)
{
  tree type = TREE_TYPE (field);
  return int_size_in_bytes (type)
             <= std::max<int64_t> (int_size_in_bytes (TREE_TYPE (type)), 0)
         || TREE_CODE (DECL_CONTEXT (field)) == UNION_TYPE;
}

}

std::string
member_name (const std::string &object, tree field)
{
  const char *name
      = DECL_NAME (field) ? IDENTIFIER_POINTER (DECL_NAME (field)) : "";
  if (!*name || DECL_FIELD_IS_BASE (field) || DECL_IN_SYSTEM_HEADER (field))
    return object;
  /* A lambda's capture.  */
  if (c_dialect_cxx () && LAMBDA_TYPE_P (DECL_CONTEXT (field))
      && !strncmp (name, "__", 2))
    return name + 2;
  return object[0] == '*' ? object.substr (1) + "->" + name
                          : object + "." + name;
}

void
describe_pointee (atom &pointer, tree type)
{
  type = strip_array_types (type);
  pointer.element_size = std::max<int64_t> (int_size_in_bytes (type), 0);
  pointer.leads_further = !COMPLETE_TYPE_P (type) || holds_data_pointers (type);
}

/* A new private object, which ORIGIN makes.  */
formula
interpreter::make_object (tree origin, bool is_valid)
{
  atom object{ op::object };
  object.is_pointer = true;
  object.is_valid = is_valid;
  object.decl = origin;
  object.rank = atom_table::oldest_rank;
  return formula::of (m_atoms.add (object));
}

formula
interpreter::size_of (tree type)
{
  if (!COMPLETE_TYPE_P (type))
    return VOID_TYPE_P (type) ? 1 : m_atoms.unknown ();

  return m_atoms.make (op::group, { evaluate (TYPE_SIZE_UNIT (type)) });
}

formula
interpreter::size_of_bit_field (tree t)
{
  if (TREE_CODE (t) == BIT_FIELD_REF)
    return (tree_to_shwi (TREE_OPERAND (t, 2)) % 8
            + tree_to_shwi (TREE_OPERAND (t, 1)) + 7)
           / 8;
  tree field = TREE_OPERAND (t, 1);
  return evaluate (DECL_SIZE_UNIT (DECL_BIT_FIELD_REPRESENTATIVE (field)
                                       ? DECL_BIT_FIELD_REPRESENTATIVE (field)
                                       : field));
}

/* Evaluate the sizes of the variable-length arrays in TYPE, as its declaration
   does.  */
void
interpreter::fix_sizes (tree type)
{
  for (; POINTER_TYPE_P (type) || TREE_CODE (type) == ARRAY_TYPE;
       type = TREE_TYPE (type))
    if (TREE_CODE (type) == ARRAY_TYPE && TYPE_SIZE_UNIT (type)
        && !typedef_variant_p (type))
      walk (TYPE_SIZE_UNIT (type), [&] (tree &t) {
        if (TREE_CODE (t) != SAVE_EXPR)
          return true;
        activation &current = m_calls.back ();
        /* Another declaration may have the same type, by `typeof'.  */
        if (!current.sizes.count (t) || m_sized_by[t] == current.location)
          {
            m_sized_by[t] = current.location;
            current.sizes.erase (t);
            formula size = evaluate (t);
            current.sizes[t] = size;
          }
        return true;
      });
}

formula
interpreter::address_of_variable (tree decl)
{
  if (is_another_name (decl))
    return address (DECL_VALUE_EXPR (decl));
  activation &current = m_calls.back ();
  if (TREE_CODE (decl) == RESULT_DECL)
    return current.result;
  if (DECL_P (decl) && TREE_CODE (decl) != FUNCTION_DECL
      && !is_global_var (decl))
    {
      /* A nested function of C's uses its parent's variables.  */
      for (auto each = m_calls.rbegin (); each != m_calls.rend (); ++each)
        if (auto found = each->objects.find (decl);
            found != each->objects.end ())
          return found->second;
        else if (c_dialect_cxx () || !decl_function_context (each->function))
          break;
      return current.objects[decl] = make_object (decl);
    }

  auto [known, is_new] = m_globals.try_emplace (decl);
  if (!is_new)
    return known->second;
  if (!VAR_P (decl))
    return known->second = make_object (decl);
  atom global{ op::global };
  global.is_pointer = global.is_valid = true;
  global.decl = decl;
  describe_pointee (global, TREE_TYPE (decl));
  global.is_untracked = has_attribute (decl, "untracked");
  global.name = DECL_NAME (decl) ? IDENTIFIER_POINTER (DECL_NAME (decl)) : "";
  return known->second = formula::of (m_atoms.add (global));
}

formula
interpreter::address_of_member (tree t)
{
  tree field = TREE_OPERAND (t, 1);
  formula whole = address (TREE_OPERAND (t, 0));
  if (DECL_BIT_FIELD_TYPE (field) && DECL_BIT_FIELD_REPRESENTATIVE (field))
    field = DECL_BIT_FIELD_REPRESENTATIVE (field);
  if (!has_fixed_place (field))
    return anywhere_in (whole);
  formula at = whole + int_byte_position (field);
  symbol base = m_atoms.base (at);
  if (!base || m_atoms[base].code == op::object)
    return at;

  std::string name
      = member_name (name_at (whole, TREE_TYPE (TREE_OPERAND (t, 0))), field);
  tree type = TREE_TYPE (field);
  m_members[{ at, is_scalar (type) ? NULL_TREE : TYPE_MAIN_VARIANT (type) }]
      = { field, name };
  bool is_untracked = has_attribute (field, "untracked")
                      || debug_mode::is_bookkeeping (DECL_CONTEXT (field));
  if (!is_untracked && (TREE_CODE (type) != ARRAY_TYPE || is_flexible (field)))
    return at;
  atom array{ op::array, { at, size_of (type) } };
  array.name = name;
  array.decl = field;
  array.detail = is_untracked;
  array.is_untracked = is_untracked || m_atoms[base].is_untracked;
  return m_atoms.make (array);
}

formula
interpreter::address (tree t)
{
  if (DECL_P (t) || TREE_CODE (t) == STRING_CST)
    return address_of_variable (t);
  spend (1);
  tree type = TREE_TYPE (t);
  tree first
      = EXPR_P (t) && TREE_OPERAND_LENGTH (t) ? TREE_OPERAND (t, 0) : NULL_TREE;
  switch (TREE_CODE (t))
    {
    case INDIRECT_REF:
      return evaluate (first);
    case MEM_REF:
      return evaluate (first) + wi::to_wide (TREE_OPERAND (t, 1)).to_shwi ();
    case ARRAY_REF:
      {
        formula array = address (first);
        formula index = evaluate (TREE_OPERAND (t, 1));
        return array
               + m_atoms.times (is_followed (TREE_TYPE (TREE_OPERAND (t, 1)))
                                    ? index
                                    : m_atoms.unknown (),
                                size_of (type));
      }
    case COMPONENT_REF:
      return address_of_member (t);
    case BIT_FIELD_REF:
      return address (first) + tree_to_shwi (TREE_OPERAND (t, 2)) / 8;
    case IMAGPART_EXPR:
      return address (first) + int_size_in_bytes (type);
    case NOP_EXPR:
      if (is_scalar (type)
          && TYPE_MAIN_VARIANT (type) != TYPE_MAIN_VARIANT (TREE_TYPE (first)))
        break;
      [[fallthrough]];
    case REALPART_EXPR:
    case NON_LVALUE_EXPR:
    case VIEW_CONVERT_EXPR:
    case PAREN_EXPR:
      return address (first);
    case C_MAYBE_CONST_EXPR:
    case COMPOUND_EXPR:
      evaluate (first);
      return address (TREE_OPERAND (t, 1));
    case COND_EXPR:
      return choose (t, &interpreter::address);
    case MIN_EXPR:
    case MAX_EXPR:
      {
        /* C++ takes this for a conditional, and so for an lvalue.  */
        formula a = address (first);
        formula b = address (TREE_OPERAND (t, 1));
        return m_atoms.make (
            op::select,
            { compare (TREE_CODE (t) == MIN_EXPR ? LE_EXPR : GE_EXPR, type,
                       read (a, type), read (b, type)),
              a, b });
      }
    case MODIFY_EXPR:
    case INIT_EXPR:
      return assign (t);
    case PREINCREMENT_EXPR:
    case PREDECREMENT_EXPR:
      if (TREE_SIDE_EFFECTS (first))
        throw lost ();
      increment (t);
      return address (first);
    case COMPOUND_LITERAL_EXPR:
      declare (COMPOUND_LITERAL_EXPR_DECL (t));
      return address_of_variable (COMPOUND_LITERAL_EXPR_DECL (t));
    case TARGET_EXPR:
      {
        /* A temporary is constructed where it first appears in its statement.
           Later appearances refer to the same object.  */
        if (auto found = m_calls.back ().saved.find (t);
            found != m_calls.back ().saved.end ())
          return found->second;
        formula object = make_object (TARGET_EXPR_SLOT (t));
        initialize (object, type, t);
        if (TARGET_EXPR_CLEANUP (t) && !CLEANUP_EH_ONLY (t))
          m_calls.back ().cleanups.push_back (TARGET_EXPR_CLEANUP (t));
        return object;
      }
    default:
      break;
    }
  if (!is_scalar (type))
    return evaluate (t);
  formula object = make_object (t);
  write (object, type, evaluate (t));
  return object;
}

void
interpreter::declare (tree decl)
{
  if (!VAR_P (decl) && TREE_CODE (decl) != TYPE_DECL)
    return;
  tree type = TREE_TYPE (decl);
  fix_sizes (type);
  if (!VAR_P (decl) || is_global_var (decl))
    return;
  /* The result may have been given a name.  */
  bool is_result
      = is_another_name (decl)
        && TREE_CODE (bare_value (DECL_VALUE_EXPR (decl))) == RESULT_DECL;
  if (is_another_name (decl) && !is_result)
    return;
  formula object = is_result
                       ? m_calls.back ().result
                       : m_calls.back ().objects[decl] = make_object (decl);
  if (m_tasks && COMPLETE_TYPE_P (type))
    m_found.objects[object.as_symbol ()].size = size_of (type);
  if (DECL_INITIAL (decl) && DECL_INITIAL (decl) != error_mark_node)
    initialize (object, type, DECL_INITIAL (decl));
}

/* The result is the address that T assigns to.  VALUE, unless it is null, is
   set to T's own.  */
formula
interpreter::assign (tree t, formula *value)
{
  tree target = TREE_OPERAND (t, 0);
  tree source = TREE_OPERAND (t, 1);
  tree type = object_type (target);
  formula to;
  formula stored;
  if (TREE_CLOBBER_P (source))
    to = address (target);
  else if (!is_scalar (type))
    initialize (stored = to = address (target), type, source);
  else
    {
      stored = convert (evaluate (source), object_type (source), type);
      to = address (target);
      if (TREE_CODE (target) != BIT_FIELD_REF
          && (TREE_CODE (target) != COMPONENT_REF
              || !DECL_BIT_FIELD_TYPE (TREE_OPERAND (target, 1))))
        write (to, type, stored);
      else
        {
          lose (stored);
          touch (to, size_of_bit_field (target), true);
          stored = any_value (type);
        }
    }
  if (value)
    *value = stored;
  return to;
}

void
interpreter::initialize (const formula &to, tree type, tree value)
{
  tree bare = is_scalar (type) && TREE_CODE (value) != TARGET_EXPR
                  ? value
                  : bare_value (value);
  activation &current = m_calls.back ();
  tree_code code = TREE_CODE (bare);
  if (code == TARGET_EXPR && TARGET_EXPR_INITIAL (bare)
      && !current.saved.count (bare))
    {
      tree initial = TARGET_EXPR_INITIAL (bare);
      current.saved[bare] = current.objects[TARGET_EXPR_SLOT (bare)] = to;
      if (VOID_TYPE_P (TREE_TYPE (initial))
          && TREE_CODE (initial) != AGGR_INIT_EXPR)
        evaluate (initial);
      else
        initialize (to, type, initial);
    }
  else if (is_scalar (type))
    write (to, type, convert (evaluate (value), object_type (value), type));
  else if (code == CONSTRUCTOR || code == VEC_INIT_EXPR
           || code == EMPTY_CLASS_EXPR)
    construct (to, type, bare);
  else if (is_call (bare))
    {
      location_t outer = std::exchange (
          current.location, EXPR_LOC_OR_LOC (bare, current.location));
      call (bare, to);
      current.location = outer;
    }
  else if (code == COMPOUND_EXPR)
    {
      evaluate (TREE_OPERAND (bare, 0));
      initialize (to, type, TREE_OPERAND (bare, 1));
    }
  else if (code == COND_EXPR)
    {
      auto arm = [&] (tree chosen) {
        return [&, chosen] {
          if (VOID_TYPE_P (TREE_TYPE (chosen)))
            evaluate (chosen);
          else if (m_here.is_reached)
            initialize (to, type, chosen);
        };
      };
      branch (condition (TREE_OPERAND (bare, 0)), arm (TREE_OPERAND (bare, 1)),
              arm (TREE_OPERAND (bare, 2)));
    }
  else
    copy (to, evaluate (value), type);
}

void
interpreter::construct (const formula &to, tree type, tree elements)
{
  constexpr unsigned most_elements = 32;
  if (TREE_CLOBBER_P (elements) || (c_dialect_cxx () && is_empty_class (type)))
    return;
  touch (to, size_of (type), true,
         holds_data_pointers (type) ? STARPU_GCC_HAS_POINTERS : 0);
  if (TREE_CODE (elements) == VEC_INIT_EXPR)
    {
      if (holds_data_pointers (type) && borrows_memory (type))
        throw lost ();
      if (tree source = VEC_INIT_EXPR_INIT (elements))
        pass_value (evaluate (source), TREE_TYPE (source), false);
      return;
    }
  if (TREE_CODE (elements) != CONSTRUCTOR)
    return;
  /* The parts that the initialiser leaves out are zero.  */
  if (m_atoms[m_atoms.base (to)].code == op::object)
    for_each_scalar (
        type, [&] (int64_t offset, tree part, tree, const std::string &) {
          store (to + offset, part, 0);
        });
  if (TREE_CONSTANT (elements) && CONSTRUCTOR_NELTS (elements) > most_elements
      && !holds_data_pointers (type))
    return overwrite (to, size_of (type));

  int64_t next = 0;
  for (unsigned i = 0; i < CONSTRUCTOR_NELTS (elements); i++)
    {
      auto [index, value] = *CONSTRUCTOR_ELT (elements, i);
      if (has_fixed_place (index) && !DECL_BIT_FIELD_TYPE (index))
        initialize (to + int_byte_position (index), TREE_TYPE (index), value);
      else if (TREE_CODE (type) != ARRAY_TYPE)
        lose (evaluate (value));
      else if (index && TREE_CODE (index) != INTEGER_CST)
        initialize (anywhere_in (to), TREE_TYPE (type), value);
      else
        {
          next = index ? tree_to_shwi (index) : next;
          initialize (to + m_atoms.times (next++, size_of (TREE_TYPE (type))),
                      TREE_TYPE (type), value);
        }
    }
}

/* Call VISIT with the offset, type, field and name of each integer and pointer
   in TYPE, whose name is empty.  The result is false if pointers were left out,
   as those of long arrays are.  */
bool
interpreter::for_each_scalar (
    tree type,
    const std::function<void (int64_t, tree, tree, const std::string &)> &visit)
{
  int left = 96;
  std::function<bool (tree, int64_t, tree, const std::string &)> descend =
      [&] (tree part, int64_t offset, tree field, const std::string &name) {
        bool is_whole = true;
        if (is_held (part) && left-- > 0)
          visit (offset, part, field, name);
        else if (TREE_CODE (part) == RECORD_TYPE && left > 0)
          {
            for (tree each = TYPE_FIELDS (part); each; each = DECL_CHAIN (each))
              if (has_fixed_place (each) && !DECL_BIT_FIELD_TYPE (each))
                is_whole &= descend (TREE_TYPE (each),
                                     offset + int_byte_position (each), each,
                                     member_name (name, each));
          }
        else if (int64_t size = int_size_in_bytes (part),
                 each = TREE_CODE (part) == ARRAY_TYPE
                            ? int_size_in_bytes (TREE_TYPE (part))
                            : 0;
                 each > 1 && size > 0 && size <= 8 * each)
          for (int64_t at = 0; at < size; at += each)
            is_whole &= descend (TREE_TYPE (part), offset + at, NULL_TREE,
                                 name + "[" + std::to_string (at / each) + "]");
        else
          is_whole = !holds_data_pointers (part);
        return is_whole;
      };
  return descend (type, 0, NULL_TREE, "");
}

void
interpreter::copy (const formula &to, const formula &from, tree type)
{
  if (from == to || !m_here.is_reached
      || (c_dialect_cxx () && is_empty_class (type))
      || (m_watched && copy_watched (to, from, type)))
    return;
  bool has_pointers = holds_data_pointers (type);

  formula size = size_of (type);
  touch (from, size, false, has_pointers ? STARPU_GCC_HAS_POINTERS : 0);
  bool is_private = m_atoms[m_atoms.base (to)].code == op::object;
  std::vector<std::tuple<int64_t, tree, formula>> values;
  std::string whole = name_at (from, type);
  bool is_whole
      = for_each_scalar (type, [&] (int64_t offset, tree part, tree field,
                                    const std::string &name) {
          if (!is_private && !POINTER_TYPE_P (part))
            return;
          name_member (from + offset, field, whole, name);
          values.emplace_back (offset, part, fetch (from + offset, part));
        });
  touch (to, size, true, has_pointers ? STARPU_GCC_HAS_POINTERS : 0);
  for (const auto &[offset, part, value] : values)
    if (is_private)
      store (to + offset, part, value);
    else
      add_contents (to, value);
  if (!is_whole)
    add_contents (to, fetch (anywhere_in (from), ptr_type_node));
}

/* Note that FIELD, which may be null, is AT an address, and that its PATH
   follows the name of the WHOLE object.  */
void
interpreter::name_member (const formula &at, tree field,
                          const std::string &whole, const std::string &path)
{
  if (m_atoms[m_atoms.base (at)].code == op::object)
    return;
  std::string name = whole + path;
  if (whole[0] == '*' && path[0] == '.')
    name = whole.substr (1) + "->" + path.substr (1);
  /* A lambda's capture has a name of its own.  */
  else if (!path.empty () && !strchr (".[", path[0]))
    name = path;
  m_members[{ at, NULL_TREE }] = { field, name };
}

}
