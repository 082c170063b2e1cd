/* The skeletons for histograms and other reductions into arrays.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/skeletons.h"

#include "kernels/skeletons/teams.h"

namespace starpu_gcc::ir
{

namespace
{

/* The type of ROOT's elements.  A lone record counts as an array of one.  */
type_ref
element_type_of (expr root)
{
  return root->type->element ? root->type->element : root->type;
}

/* An array that is accumulated into.  */
class reduced_array
{
public:
  reduced_array (const reduction &array, const machine &device)
      : kind (array.kind), m_places (array.places),
        m_shape (shape_of (*array.places.begin ())), m_root (root_of (m_shape))
  {
    type_ref type = m_root->type;
    element_type = element_type_of (m_root);
    length
        = type->is_handle ()
              ? device.lengths.at (m_root)
              : number (static_cast<int64_t> (type->size / element_type->size));
  }

  accumulation kind;
  type_ref element_type;
  expr length;

  const std::string &
  name () const
  {
    return m_root->name;
  }

  bool
  is_buffer () const
  {
    return m_root->type->is_handle ();
  }

  /* Gives the element of some copy of the array for an index.  */
  using copy = std::function<expr (expr)>;

  /* The place in the copy OTHER that corresponds to PLACE.  */
  expr
  move (expr place, const copy &other) const
  {
    if (place == m_root)
      return other (number (0));
    if (place[0] == m_root && m_root->type->element)
      return other (place[1]);
    std::vector<expr> operands = place->operands;
    operands[0] = move (place[0], other);
    return rebuild (place, operands);
  }

  /* What ACTION gives for each accumulated place of element INDEX.  */
  statements
  for_each_place (expr index,
                  const std::function<statements (expr)> &action) const
  {
    std::vector<statement> loops;
    statements code = action (spread (m_shape, index, loops));
    for (statement &loop : loops)
      code = { with_body (loop, code) };
    return code;
  }

  void
  redirect (statements &body, const copy &other) const
  {
    expr_map moved;
    for (expr place : m_places)
      moved[place] = move (place, other);
    substitute (body, moved);
  }

  /* Make each update in BODY atomic, on OTHER if that is given.  */
  void
  make_atomic (statements &body, const copy &other) const
  {
    replace_updates (body, m_places, [&] (expr place, expr part) -> statements {
      return { add_atomically (other ? move (place, other) : place, part) };
    });
  }

  expr
  neutral () const
  {
    return identity (kind, m_shape->type);
  }

  statement
  add_atomically (expr place, expr part) const
  {
    return branch (
        negation (is_identity (kind, part)),
        { { action::atomic, {}, place, accumulate (kind, place, part) } });
  }

private:
  /* SHAPE at INDEX, with the counters of new LOOPS for its other subscripts. */
  expr
  spread (expr shape, expr index, std::vector<statement> &loops) const
  {
    if (shape == m_root)
      return shape;
    if (shape.is (op::member))
      return member (spread (shape[0], index, loops), shape->value);
    if (shape[0] == m_root)
      return element (m_root, index);
    expr inner = counter ("k", int32 (), true);
    loops.push_back (
        count_up (inner, number (0),
                  number (static_cast<int64_t> (shape[0]->type->count)), {}));
    return element (spread (shape[0], index, loops), inner);
  }

  const expr_set &m_places;
  expr m_shape;
  expr m_root;
};

void
use_own_copies (expansion &code, const reduced_array &array)
{
  bool is_gpu = code.device.kind == device_kind::gpu;
  expr group_size = number (is_gpu ? gpu_group_size : 1);
  expr count
      = on_host ("copies", code.shape.group_count () * group_size, code.before);
  /* Cores should not share a cache line.  */
  expr pitch = array.length + number (64);
  expr copies = variable (array.name () + "_copies",
                          handle_to (array.element_type), storage::scratch);
  code.before.push_back ({ action::allocate, code.nest.where, copies,
                           count * (is_gpu ? array.length : pitch) });
  auto copy_of = [=] (expr owner) -> reduced_array::copy {
    return [=] (expr index) {
      return element (copies,
                      is_gpu ? index * count + owner : owner * pitch + index);
    };
  };

  expr item = variable ("item", int64 ());
  expr index = counter ("index", int64 (), true);
  append (
      code.prologue,
      { assign (item, code.shape.group_number () * group_size
                          + code.shape.number_in_group ()),
        count_up (index, number (0), array.length,
                  array.for_each_place (index, [&] (expr place) -> statements {
                    return { assign (array.move (place, copy_of (item)),
                                     array.neutral ()) };
                  })) });
  array.redirect (code.nest.body, copy_of (item));

  expr other = counter ("copy", int64 (), true);
  auto merge = [&] (bool by_group) {
    return array.for_each_place (index, [&] (expr place) -> statements {
      expr total = variable ("total", place->type);
      expr part = array.move (place, copy_of (other));
      statement all = simple_nest (
          other, count,
          { assign (total, accumulate (array.kind, total, part)) },
          code.nest.where);
      all.nest = std::make_shared<parallel_nest> (parallel_nest{
          all.nest->band, { { array.kind, { total }, false, "" } } });
      return { assign (total, array.neutral ()), by_group ? all : all.body[0],
               merge_part (array.kind, place, total) };
    });
  };
  statement merging
      = simple_nest (index, array.length, merge (false), code.nest.where);
  /* A GPU has thousands of copies, and an element's are side by side.  */
  parallel_nest shape = *merging.nest;
  shape.row_schedule = merge (true);
  shape.row_length = count;
  if (is_gpu && array.is_buffer () && !shape.row_schedule[0].is_loop ())
    {
      merging.nest = std::make_shared<parallel_nest> (shape);
      append (code.after, expand_with_teams (merging, {}));
    }
  else
    append (code.after, expand_nest (merging, code.device));
}

void
use_group_copies (expansion &code, const reduced_array &array)
{
  size_t room = group_copy_limit / array.element_type->size;
  if (array.length.is (op::constant))
    room = std::min<size_t> (room, array.length->value);
  expr shared = variable (array.name () + "_of_group",
                          array_of (array.element_type, room), storage::shared);
  auto in_shared = [=] (expr index) { return element (shared, index); };
  expr index = counter ("index", int64 (), true);
  auto for_all = [&] (const std::function<statements (expr)> &action) {
    return count_up (index, code.shape.number_in_group (), array.length,
                     array.for_each_place (index, action),
                     number (gpu_group_size));
  };

  append (code.prologue, { for_all ([&] (expr place) -> statements {
                             return { assign (array.move (place, in_shared),
                                              array.neutral ()) };
                           }),
                           barrier () });
  array.make_atomic (code.nest.body, in_shared);
  append (code.epilogue, { barrier (), for_all ([&] (expr place) -> statements {
                             return { array.add_atomically (
                                 place, array.move (place, in_shared)) };
                           }) });
}

}

void
reduce_array (expansion &code, const reduction &array, array_method method)
{
  reduced_array reduced (array, code.device);
  if (method == array_method::own_copies)
    use_own_copies (code, reduced);
  else if (method == array_method::group_copies)
    use_group_copies (code, reduced);
  else
    reduced.make_atomic (code.nest.body, {});
}

int64_t
element_bytes (const reduction &array)
{
  return static_cast<int64_t> (
      element_type_of (root_of (*array.places.begin ()))->size);
}

expr
array_bytes (const reduction &array, const machine &device)
{
  return reduced_array (array, device).length * number (element_bytes (array));
}

}
