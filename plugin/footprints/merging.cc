/* Joining regions, so that a call has few to report.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/regions.h"

namespace starpu_gcc::footprints
{

namespace
{

/* The flags that may differ between regions that are joined.  */
constexpr int certainty = STARPU_GCC_IS_SURE | STARPU_GCC_EXISTS;

/* The whole number that VALUE is, in units of STRIDE.  */
std::optional<int64_t>
in_strides (const formula &value, const formula &stride)
{
  if (value == 0)
    return 0;
  int64_t count
      = value.terms ()[0].coefficient / stride.terms ()[0].coefficient;
  return stride.scaled (count) == value ? std::optional (count) : std::nullopt;
}

/* How far one run begins and ends beyond another, and the least that each is
   long.  */
struct displacement
{
  int64_t start;
  int64_t end;
  int64_t first_length;
  int64_t second_length;

  bool
  leaves_no_gap () const
  {
    return (start <= first_length || end <= second_length)
           && (-start <= second_length || -end <= first_length);
  }
};

/* Make INTO take in OTHER too, if the result has no further bytes.  */
bool
absorb (region &into, const region &other)
{
  auto has_same_stride
      = [] (const region::dimension &a, const region::dimension &b) {
          return a.stride == b.stride;
        };
  bool is_same_fallback
      = !into.fallback == !other.fallback
        && (!into.fallback
            || (into.fallback->address == other.fallback->address
                && into.fallback->width == other.fallback->width));
  if (into.shape != other.shape || into.root != other.root
      || into.parameter != other.parameter || (other.writes && !into.writes)
      || ((into.flags ^ other.flags) & ~certainty)
      || into.origin->cell != other.origin->cell
      || into.origin->is_stated != other.origin->is_stated)
    return false;
  if (into.shape == STARPU_GCC_ANYWHERE)
    return true;
  bool has_fewer_tests = std::all_of (
      into.tests.begin (), into.tests.end (), [&] (const test &each) {
        return std::count (other.tests.begin (), other.tests.end (), each);
      });
  if (!has_fewer_tests || !(into.loops == other.loops) || !is_same_fallback
      || !std::equal (into.dimensions.begin (), into.dimensions.end (),
                      other.dimensions.begin (), other.dimensions.end (),
                      has_same_stride))
    return false;
  formula distance = other.address - into.address;
  if (into.shape != STARPU_GCC_BYTES)
    return distance == 0 && into.width == other.width;

  /* Two regions can be joined if they differ only along one dimension, or only
     in their runs of bytes.  */
  size_t count = into.dimensions.size ();
  for (size_t axis = 0; axis <= count; axis++)
    {
      bool is_alone = axis == count || into.width == other.width;
      for (size_t i = 0; i < count; i++)
        is_alone &= i == axis || into.dimensions[i] == other.dimensions[i];
      formula stride = axis < count ? into.dimensions[axis].stride : 1;
      formula &length = axis < count ? into.dimensions[axis].count : into.width;
      std::optional<int64_t> start = in_strides (distance, stride);
      std::optional<int64_t> growth
          = ((axis < count ? other.dimensions[axis].count : other.width)
             - length)
                .as_constant ();
      if (!is_alone || !start || !growth)
        continue;
      displacement moved
          = { *start, *start + *growth, axis < count ? 1 : into.least_width,
              axis < count ? 1 : other.least_width };
      bool is_inside = moved.start >= 0 && moved.end <= 0;
      bool is_alike = into.writes == other.writes
                      && into.tests.size () == other.tests.size ();
      if (!is_inside
          && (!is_alike || !moved.leaves_no_gap () || into.origin->cell))
        continue;
      if (is_alike && moved.start == 0 && moved.end == 0)
        {
          into.flags |= other.flags;
          into.is_reached |= other.is_reached;
        }
      if (is_inside)
        return true;

      int64_t before = std::min<int64_t> (moved.start, 0);
      int64_t added = std::max<int64_t> (moved.end, 0) - before;
      into.address = into.address + stride.scaled (before);
      length = length + added;
      into.least_width += axis == count ? added : 0;
      into.flags &= other.flags | ~certainty;
      into.is_confined |= other.is_confined;
      if (into.name != other.name)
        into.name = into.fallback ? into.fallback->name : into.name;
      return true;
    }
  return false;
}

}

void
merge_regions (std::vector<region> &regions)
{
  std::vector<region> merged;
  for (region &each : regions)
    {
      /* A region that has grown may now absorb others that it did not touch
         before.  */
      size_t place = merged.size ();
      for (size_t i = 0; i < merged.size ();)
        {
          if (absorb (merged[i], each))
            each = std::move (merged[i]);
          else if (!absorb (each, merged[i]))
            {
              i++;
              continue;
            }
          place = std::min (place, i);
          merged.erase (merged.begin ()
                        + static_cast<ptrdiff_t> (std::exchange (i, 0)));
        }
      merged.insert (
          merged.begin ()
              + static_cast<ptrdiff_t> (std::min (place, merged.size ())),
          std::move (each));
    }
  regions = std::move (merged);
}

std::set<symbol>
loads_of (atom_table &atoms, const region &made)
{
  std::set<symbol> loads;
  auto add = [&] (const formula &value) {
    atoms.visit (value, [&] (symbol name) {
      if (atoms[name].code == op::load)
        loads.insert (name);
      return true;
    });
  };
  for (const region::enumeration &loop : made.loops)
    {
      for (const test &each : loop.tests)
        add (each.truth);
      add (loop.first);
      add (loop.last);
    }
  for (const test &each : made.tests)
    add (each.truth);
  for (const region::dimension &each : made.dimensions)
    {
      add (each.count);
      add (each.stride);
    }
  add (made.address);
  add (made.width);
  return loads;
}

}
