/* The types of the loop IR.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_TYPES_H
#define STARPU_GCC_KERNELS_TYPES_H

#include <cstddef>
#include <string>
#include <vector>

namespace starpu_gcc::ir
{

struct type;

/* Types are never freed, and equal types have the same address.  */
using type_ref = const type *;

struct field
{
  std::string name;
  size_t offset;
  type_ref type;
};

enum class category
{
  integer,
  real,
  record,
  /* An array has one dimension.  Arrays of several dimensions are
     flattened.  */
  array,
  /* Of numbers, with a field for each.  Only skeletons make these.  */
  vector,
  /* Names a buffer.  There are no other pointers.  */
  handle
};

struct type
{
  category kind = category::integer;
  size_t size = 0;
  bool is_signed = false;
  /* An unsigned byte that only holds 0 or 1.  */
  bool is_boolean = false;

  type_ref element = nullptr;
  size_t count = 0;

  /* A record's name and fields.  The fields are in the order of their offsets,
     and bytes that no field covers are padding.  */
  std::string name{};
  std::vector<field> fields{};

  bool
  is_integer () const
  {
    return kind == category::integer;
  }

  bool
  is_real () const
  {
    return kind == category::real;
  }

  bool
  is_handle () const
  {
    return kind == category::handle;
  }

  bool
  is_aggregate () const
  {
    return kind == category::record || kind == category::array;
  }
};

type_ref integer_of (size_t size, bool is_signed);
type_ref boolean ();
type_ref real_of (size_t size);
type_ref array_of (type_ref element, size_t count);
type_ref vector_of (type_ref element, size_t count);
type_ref handle_to (type_ref element);

/* A new type, unlike any other.  */
type_ref record_of (const std::string &name, size_t size,
                    const std::vector<field> &fields);

inline type_ref
int32 ()
{
  return integer_of (4, true);
}

/* The type of subscripts and of loops' bounds.  */
inline type_ref
int64 ()
{
  return integer_of (8, true);
}

/* The size in bytes of a GPU's widest aligned load or store.  */
constexpr size_t widest_access = 16;

/* Whether the integer type TO has every value of the integer type FROM.  */
bool holds_all (type_ref to, type_ref from);

}

#endif
