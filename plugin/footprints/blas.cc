/* Interpreting calls of BLAS and LAPACK.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/interpreter.h"

#include "library/blas.h"

namespace starpu_gcc::footprints
{

bool
interpreter::call_blas (const call_site &site)
{
  std::optional<blas_routine> routine = find_blas_routine (site.function);
  if (!routine)
    return false;
  const std::vector<std::string> &names = routine->arguments;
  /* CBLAS has no layout for routines on vectors alone.  */
  size_t first = routine->interface == blas_routine::lapacke
                 || (routine->interface == blas_routine::cblas
                     && std::count (names.begin (), names.end (), "lda"));
  /* LAPACKE may allocate the workspace itself.  */
  size_t count = std::min (names.size (),
                           site.arguments.size ()
                               - std::min (first, site.arguments.size ()));
  if (count < names.size () && names[count] != "W")
    return false;

  std::map<std::string, size_t> indexes;
  for (size_t i = 0; i < count; i++)
    indexes[names[i]] = first + i;
  auto value_at = [&] (size_t index) {
    tree type = site.types[index];
    if (!POINTER_TYPE_P (type))
      return site.arguments[index];
    return is_followed (TREE_TYPE (type))
               ? read (site.arguments[index], TREE_TYPE (type))
               : m_atoms.unknown ();
  };
  auto is = [this] (const formula &value, std::initializer_list<int> codes) {
    formula truth = 0;
    for (int code : codes)
      truth = m_atoms.either (truth,
                              m_atoms.make (op::is_zero, { value - code }));
    return truth;
  };
  auto size = [&] (const std::string &text) {
    auto part = [&] (size_t begin, size_t end) {
      return value_at (indexes.at (text.substr (begin, end - begin)));
    };
    size_t mark = text.find_first_of ("<?");
    if (mark == std::string::npos)
      return part (0, mark);
    if (text[mark] == '<')
      return m_atoms.make (op::minimum,
                           { part (0, mark), part (mark + 1, text.size ()) });
    constexpr int not_transposed = 111;
    constexpr int conjugated = 114;
    constexpr int left = 141;
    size_t colon = text.find (':');
    return m_atoms.make (
        op::select, { is (part (0, mark), { 'N', 'n', 'L', 'l', not_transposed,
                                            conjugated, left }),
                      part (mark + 1, colon), part (colon + 1, text.size ()) });
  };
  constexpr int row_major = 101;
  formula is_by_rows = first ? is (site.arguments[0], { row_major }) : 0;

  std::set<size_t> arrays;
  for (const std::vector<std::string> &array : routine->arrays)
    {
      if (!indexes.count (array[1]))
        continue;
      size_t index = *arrays.insert (indexes[array[1]]).first;
      const std::string &form = array.size () > 3 ? array[3] : "";
      int64_t element
          = form == "int" && POINTER_TYPE_P (site.types[index])
                ? std::max<int64_t> (
                    int_size_in_bytes (TREE_TYPE (site.types[index])), 4)
                : routine->element_size;
      formula along = size (array[2]);
      formula across = 1;
      formula stride = 0;
      if (form.empty ())
        {
          across = std::exchange (along, 1);
          stride = value_at (index + 1);
          stride = m_atoms.make (op::maximum, { stride, stride.scaled (-1) });
        }
      else if (form != "1" && form != "int")
        {
          formula columns = size (form);
          across = m_atoms.make (op::select, { is_by_rows, along, columns });
          along = m_atoms.make (op::select, { is_by_rows, columns, along });
          stride = value_at (index + 1);
        }
      /* A workspace query writes one element of the workspace, so the array has
         at least one.  */
      if (array[1] == "W")
        along = m_atoms.make (op::maximum, { along, 1 });

      size_t guards = m_here.guards.size ();
      formula offset = m_atoms.times (counter_below (across), stride);
      offset = offset + counter_below (along);
      if (array[0] == "w")
        overwrite (anywhere_in (site.arguments[index]), {});
      /* A triangular matrix is not all used, but it is all there.  */
      if (access *made
          = record (site.arguments[index] + offset.scaled (element), element,
                    array[0] == "w", STARPU_GCC_BYTES, STARPU_GCC_EXISTS))
        made->is_certain = false;
      m_here.guards.resize (guards);
    }

  /* The other pointers are to single numbers, and any after the last are
     results.  */
  for (size_t i = first; i < site.arguments.size (); i++)
    if (POINTER_TYPE_P (site.types[i]) && !arrays.count (i))
      {
        tree type = TREE_TYPE (site.types[i]);
        touch (site.arguments[i],
               COMPLETE_TYPE_P (type) && INTEGRAL_TYPE_P (type)
                   ? size_of (type)
                   : routine->element_size,
               i >= first + count);
      }
  return true;
}

}
