/* Finding, reading, writing and initializing objects.
   SPDX-License-Identifier: GPL-3.0-or-later */

#define STARPU_GCC_WITH_CXX_FRONT_END

#include "paths/tracer.h"

#include "frontend/cxx.h"
#include "lowering/scoped-arrays.h"

namespace starpu_gcc::paths
{

namespace
{

/* The values in larger objects are not followed from copy to copy.  */
constexpr int64_t largest_copied_object = 96;

bool
holds_pointer (tree type)
{
  type = strip_array_types (type);
  if (RECORD_OR_UNION_TYPE_P (type))
    for (tree each = TYPE_FIELDS (type); each; each = DECL_CHAIN (each))
      if (TREE_CODE (each) == FIELD_DECL && holds_pointer (TREE_TYPE (each)))
        return true;
  return POINTER_TYPE_P (type);
}

bool
has_fixed_place (tree field)
{
  return field && TREE_CODE (field) == FIELD_DECL
         && !DECL_BIT_FIELD_TYPE (field) && DECL_FIELD_OFFSET (field)
         && TREE_CODE (DECL_FIELD_OFFSET (field)) == INTEGER_CST;
}

}

tree
complex_member (tree type)
{
  return cxx::is_std (type, "complex") && COMPLETE_TYPE_P (type)
                 && is_scalar (TREE_TYPE (first_field (type)))
             ? TREE_TYPE (first_field (type))
             : NULL_TREE;
}

std::optional<formula>
tracer::size_in_bytes (tree type)
{
  if (!COMPLETE_TYPE_P (type) || !TYPE_SIZE_UNIT (type))
    return {};
  /* Whatever the size reads was read when the type was declared.  */
  m_silent++;
  formula size = evaluate (TYPE_SIZE_UNIT (type));
  m_silent--;
  return size;
}

/* The sizes of the variable-length arrays in TYPE are taken now.  */
void
tracer::fix_array_sizes (tree type)
{
  for (; POINTER_TYPE_P (type) || TREE_CODE (type) == ARRAY_TYPE;
       type = TREE_TYPE (type))
    if (TREE_CODE (type) == ARRAY_TYPE && !typedef_variant_p (type))
      walk (TYPE_SIZE_UNIT (type), [&] (tree &t) {
        if (TREE_CODE (t) != SAVE_EXPR)
          return true;
        if (!calls.back ().array_sizes.count (t) || m_loops > 0)
          {
            formula size = evaluate (TREE_OPERAND (t, 0));
            calls.back ().array_sizes[t] = size;
          }
        return false;
      });
}

/* A new local object of TYPE, which DECL names if it is not null.  */
formula
tracer::make_object (tree decl, tree type)
{
  symbol_facts described{ symbol_kind::local, decl, size_in_bytes (type) };
  described.exposed = !decl || TREE_ADDRESSABLE (decl) || !is_scalar (type);
  described.holds_pointers = holds_pointer (type);
  formula object = symbols.fresh (described);
  if (decl)
    calls.back ().objects[decl] = object;
  if (cxx::has_destructor (strip_array_types (type))
      || (decl && has_attribute (decl, "cleanup")))
    symbols.watched.destroyed.insert (object.as_symbol ());

  return object;
}

void
tracer::end_life (const formula &object)
{
  symbol base = object.as_symbol ();
  if (symbols[base].kind != symbol_kind::local)
    return;
  symbols[base].life_has_ended = true;
  memory::end_life (here.values, base);
}

formula
tracer::allocate (const std::optional<formula> &size)
{
  return symbols.fresh ({ symbol_kind::allocation, NULL_TREE, size });
}

formula
tracer::address_of_decl (tree decl)
{
  if (is_another_name (decl))
    return address (DECL_VALUE_EXPR (decl));
  if (TREE_CODE (decl) == RESULT_DECL && calls.size () > 1)
    return calls.back ().result;
  if (DECL_P (decl) && TREE_CODE (decl) != FUNCTION_DECL
      && !is_global_var (decl))
    {
      auto found = calls.back ().objects.find (decl);
      return found != calls.back ().objects.end ()
                 ? found->second
                 : make_object (decl, object_type (decl));
    }
  auto [place, added] = m_globals.try_emplace (decl);
  if (added)
    {
      symbol_facts described{ symbol_kind::global };
      described.decl = DECL_P (decl) ? decl : NULL_TREE;
      described.holds_pointers = holds_pointer (TREE_TYPE (decl));
      if (VAR_P (decl) && DECL_SIZE_UNIT (decl))
        described.size = evaluate (DECL_SIZE_UNIT (decl));
      place->second = symbols.fresh (described);
    }
  return place->second;
}

formula
tracer::address (tree t)
{
  tree type = TREE_TYPE (t);
  if (DECL_P (t) || TREE_CODE (t) == STRING_CST)
    return address_of_decl (t);
  if (!spend (1))
    return 0;
  tree first
      = EXPR_P (t) && TREE_OPERAND_LENGTH (t) ? TREE_OPERAND (t, 0) : NULL_TREE;
  switch (TREE_CODE (t))
    {
    case INDIRECT_REF:
      return evaluate (first);
    case MEM_REF:
      return evaluate (first) + evaluate (TREE_OPERAND (t, 1));
    case ARRAY_REF:
      {
        formula array = address (first);
        formula index = evaluate (TREE_OPERAND (t, 1));
        formula size = size_in_bytes (type).value_or (1);
        std::optional<formula> offset = index.times (size);
        return compute (POINTER_PLUS_EXPR, ptr_type_node, array,
                        offset ? *offset : symbols.fresh ({}));
      }
    case COMPONENT_REF:
      if (tree field = TREE_OPERAND (t, 1); has_fixed_place (field))
        return address (first) + int_byte_position (field);
      return address (first) + symbols.fresh ({});
    case REALPART_EXPR:
      return address (first);
    case IMAGPART_EXPR:
      return address (first) + int_size_in_bytes (type);
    case NOP_EXPR:
    case NON_LVALUE_EXPR:
    case VIEW_CONVERT_EXPR:
    case PAREN_EXPR:
      return address (first);
    case C_MAYBE_CONST_EXPR:
    case COMPOUND_EXPR:
      evaluate (first);
      return address (TREE_OPERAND (t, 1));
    case COND_EXPR:
      return choose (first, TREE_OPERAND (t, 1), TREE_OPERAND (t, 2),
                     ptr_type_node, &tracer::address);
    case MODIFY_EXPR:
    case INIT_EXPR:
      return assign (t);
    case COMPOUND_LITERAL_EXPR:
      declare (COMPOUND_LITERAL_EXPR_DECL (t));
      return address_of_decl (COMPOUND_LITERAL_EXPR_DECL (t));
    case TARGET_EXPR:
      {
        /* It is made where it first appears in its statement.  */
        if (auto found = calls.back ().saved.find (t);
            found != calls.back ().saved.end ())
          return found->second;
        formula object = make_object (NULL_TREE, type);
        initialize (object, type, t);
        calls.back ().temporaries.emplace_back (object, type);
        return object;
      }
    default:
      if (!is_scalar (type))
        return evaluate (t);
      formula object = make_object (NULL_TREE, type);
      write (object, type, evaluate (t));
      return object;
    }
}

/* VALUE is lost from sight, and so are the pointers in a local there.  */
void
tracer::escape (const formula &value, bool writable)
{
  on_escape (value, writable);
  const symbol_facts &target = symbols[symbols.base (value)];
  if (target.holds_pointers && target.kind == symbol_kind::local)
    on_escape (symbols.anything (ptr_type_node), true);
}

void
tracer::note_pointer_store (const formula &to, const formula &pointer)
{
  if (symbol_facts &holder = symbols[symbols.base (to)];
      holder.kind == symbol_kind::local)
    holder.holds_pointers = true;
  else
    escape (pointer, true);
}

/* Tell the check, unless nobody else can reach those bytes.  */
void
tracer::touch (const memory_access &access)
{
  /* The pointer that was followed here is probably not the program's.  */
  if (here.reached && access.kind == memory_access::write
      && symbols[symbols.base (access.bytes.address)].life_has_ended)
    on_escape (symbols.anything (ptr_type_node), true);
  if (here.reached && !m_silent
      && symbols[symbols.base (access.bytes.address)].exposed)
    on_access (access);
}

formula
tracer::read (const formula &from, tree type)
{
  /* A function such as std::max returns a reference to one of two values.  */
  if (const symbol_facts &chosen = symbols[from.as_symbol ()];
      chosen.is_derived && chosen.code == COND_EXPR && spend (1))
    return symbols.choice (chosen.operands[0], read (chosen.operands[1], type),
                           read (chosen.operands[2], type));
  touch ({ memory_access::read,
           { from, int_size_in_bytes (type) },
           {},
           false,
           type });
  /* A union may turn an address into an integer.  */
  if (!POINTER_TYPE_P (type))
    if (std::optional<formula> pointer
        = m_memory.pointer_at (here.values, from))
      escape (*pointer, true);
  return symbols.is_watched (from) ? watched_element (from, type)
                                   : m_memory.load (here.values, from, type);
}

void
tracer::write (const formula &to, tree type, const formula &value)
{
  if (!here.reached)
    return;
  touch ({ memory_access::write,
           { to, int_size_in_bytes (type) },
           value,
           false,
           type });
  if (symbols.is_watched (to))
    {
      here.watched_changed = tick ();
      return;
    }
  if (POINTER_TYPE_P (type))
    note_pointer_store (to, value);
  m_memory.store (here.values, to, type, value);
}

/* Have the object of TYPE at TO hold what is known of the one at FROM.  */
void
tracer::copy_members (const formula &to, const formula &from, tree type)
{
  if (is_scalar (type))
    {
      formula value = m_memory.load (here.values, from, type);
      if (POINTER_TYPE_P (type))
        note_pointer_store (to, value);
      return m_memory.store (here.values, to, type, value);
    }
  if (TREE_CODE (type) != RECORD_TYPE
      || int_size_in_bytes (type) > largest_copied_object)
    {
      if (holds_pointer (type))
        note_pointer_store (to, symbols.anything (ptr_type_node));
      if (symbols.base (from) != symbols.watched.base
          && symbols.lead_to_watched ({ symbols.base (from) }))
        on_lost_track ();
      if (holds_pointer (type))
        symbols.watched.adrift.insert (symbols.base (from));
      return m_memory.clobber (here.values, to);
    }
  for (tree each = TYPE_FIELDS (type); each; each = DECL_CHAIN (each))
    if (has_fixed_place (each))
      copy_members (to + int_byte_position (each),
                    from + int_byte_position (each), TREE_TYPE (each));
    else if (TREE_CODE (each) == FIELD_DECL)
      m_memory.clobber (here.values, to);
}

/* Give the object of TYPE at TO the VALUE.  */
void
tracer::initialize (const formula &to, tree type, tree value)
{
  tree bare = is_scalar (type) && TREE_CODE (value) != TARGET_EXPR
                  ? value
                  : bare_value (value);
  if (TREE_CODE (bare) == TARGET_EXPR && TARGET_EXPR_INITIAL (bare)
      && !calls.back ().saved.count (bare))
    {
      calls.back ().objects[TARGET_EXPR_SLOT (bare)] = to;
      calls.back ().saved[bare] = to;
      if (VOID_TYPE_P (TREE_TYPE (TARGET_EXPR_INITIAL (bare)))
          && TREE_CODE (TARGET_EXPR_INITIAL (bare)) != AGGR_INIT_EXPR)
        evaluate (TARGET_EXPR_INITIAL (bare));
      else
        initialize (to, type, TARGET_EXPR_INITIAL (bare));
    }
  else if (is_scalar (type))
    write (to, type, evaluate (value));
  else if (TREE_CODE (bare) == CONSTRUCTOR || TREE_CODE (bare) == VEC_INIT_EXPR)
    construct (to, type, bare);
  else if (TREE_CODE (bare) == CALL_EXPR || TREE_CODE (bare) == AGGR_INIT_EXPR)
    {
      activation &current = calls.back ();
      location_t outer = std::exchange (
          current.location, EXPR_LOC_OR_LOC (bare, current.location));
      call (bare, to);
      current.location = outer;
    }
  else
    {
      formula from = evaluate (value);
      std::optional<formula> size = size_in_bytes (type);
      if (from == to || (c_dialect_cxx () && is_empty_class (type)))
        return;
      if (tree number = complex_member (type))
        return write (to, number, read (from, number));
      touch ({ memory_access::read, { from, size } });
      touch ({ memory_access::write, { to, size } });
      copy_members (to, from, type);
    }
}

/* Likewise, for a list of ELEMENTS.  */
void
tracer::construct (const formula &to, tree type, tree elements)
{
  constexpr unsigned most_elements = 32;
  /* This marks the start or the end of an object's life.  */
  if (TREE_CLOBBER_P (elements) || TREE_CODE (elements) == EMPTY_CLASS_EXPR)
    return;
  touch ({ memory_access::write, { to, size_in_bytes (type) } });
  if (!to.as_symbol () || symbols[to.as_symbol ()].kind != symbol_kind::local
      || to.as_symbol () != symbols.newest ())
    m_memory.clobber (here.values, to);
  if (TREE_CODE (elements) != CONSTRUCTOR)
    return;
  if (TREE_CONSTANT (elements) && CONSTRUCTOR_NELTS (elements) > most_elements)
    return;

  for (unsigned i = 0; i < CONSTRUCTOR_NELTS (elements); i++)
    {
      auto [index, value] = *CONSTRUCTOR_ELT (elements, i);
      if (has_fixed_place (index))
        initialize (to + int_byte_position (index), TREE_TYPE (index), value);
      else if (TREE_CODE (type) == ARRAY_TYPE
               && (!index || TREE_CODE (index) == INTEGER_CST))
        initialize (to
                        + (index ? evaluate (index) : i)
                              .scaled (int_size_in_bytes (TREE_TYPE (type))),
                    TREE_TYPE (type), value);
      else
        escape (evaluate (value), true);
    }
}

/* Run the assignment T, and return the address of its target.  */
formula
tracer::assign (tree t)
{
  tree target = TREE_OPERAND (t, 0);
  tree type = object_type (target);
  if (TREE_CLOBBER_P (TREE_OPERAND (t, 1)))
    return address (target);
  if (!is_scalar (type))
    {
      formula to = address (target);
      initialize (to, type, TREE_OPERAND (t, 1));
      return to;
    }
  formula value = evaluate (TREE_OPERAND (t, 1));
  formula to = address (target);
  write (to, type, value);
  return to;
}

/* The elements of the OBJECT of TYPE if it is a container, else its bytes.  */
byte_run
tracer::object_bytes (const formula &object, tree type)
{
  std::optional<cxx::container> elements = cxx::as_container (type);
  if (!elements || elements->kind == cxx::container::array)
    return { object, size_in_bytes (type) };

  auto offset = [] (size_t bytes) { return static_cast<int64_t> (bytes); };
  formula place = object + offset (elements->pointer_offset);
  formula start = m_memory.load (here.values, place, ptr_type_node);
  int64_t size = int_size_in_bytes (elements->element);
  if (elements->kind == cxx::container::span)
    return { start,
             (elements->count
                  ? evaluate (elements->count)
                  : m_memory.load (here.values,
                                   object + offset (elements->count_offset),
                                   size_type_node))
                 .scaled (size) };

  /* A vector's end is put in terms of its start, if it is not so already.  */
  place = place + offset (sizeof (void *));
  formula finish = m_memory.load (here.values, place, ptr_type_node);
  if (symbols.base (finish) != symbols.base (start))
    {
      finish = start
               + symbols.result (symbol_kind::number, MEM_REF, { finish })
                     .scaled (size);
      m_memory.imply (here.values, place, finish);
    }
  return { start, finish - start };
}

}
