/* The types of the loop IR.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/types.h"

#include <deque>
#include <map>
#include <tuple>

namespace starpu_gcc::ir
{

namespace
{

type_ref
intern (const type &wanted)
{
  static std::map<std::tuple<category, size_t, bool, bool, type_ref>, type> all;
  return &all.try_emplace ({ wanted.kind, wanted.size, wanted.is_signed,
                             wanted.is_boolean, wanted.element },
                           wanted)
              .first->second;
}

}

type_ref
integer_of (size_t size, bool is_signed)
{
  return intern ({ category::integer, size, is_signed });
}

type_ref
boolean ()
{
  return intern ({ category::integer, 1, false, true });
}

type_ref
real_of (size_t size)
{
  return intern ({ category::real, size, true });
}

type_ref
array_of (type_ref element, size_t count)
{
  return intern (
      { category::array, element->size * count, false, false, element, count });
}

type_ref
vector_of (type_ref element, size_t count)
{
  type wanted{
    category::vector, element->size * count, false, false, element, count
  };
  for (size_t i = 0; i < std::min<size_t> (count, 4); i++)
    wanted.fields.push_back ({ { "xyzw"[i] }, i * element->size, element });
  return intern (wanted);
}

type_ref
handle_to (type_ref element)
{
  return intern ({ category::handle, sizeof (void *), false, false, element });
}

type_ref
record_of (const std::string &name, size_t size,
           const std::vector<field> &fields)
{
  static std::deque<type> all;
  all.push_back (
      { category::record, size, false, false, nullptr, 0, name, fields });
  return &all.back ();
}

bool
holds_all (type_ref to, type_ref from)
{
  if (to->is_signed == from->is_signed)
    return to->size >= from->size;
  return to->is_signed && to->size > from->size;
}

}
