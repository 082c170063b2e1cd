/* Running a CPU's iterations side by side, for its vector units and pipelines.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/skeletons/lanes.h"

#include "kernels/polyhedral/optimizer.h"
#include "kernels/polyhedral/unrolling.h"

#include "kernels/skeletons/accumulators.h"
#include "kernels/skeletons/vectors.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* A strip of a column walk should fill many cache lines of each row, and its
   variables should stay in the first level of the cache.  */
constexpr int64_t strip_bytes = 16384;
constexpr int64_t widest_strip = 4096;
constexpr int64_t reused_strip = 128;
/* The lines of this many rows stay in the cache while their columns go by.  */
constexpr int64_t transposed_strip = 32;
constexpr int64_t partial_sums = 64;
constexpr int64_t fewest_lanes = 8;
/* Enough chains of additions to hide their latency.  */
constexpr int64_t jammed_rows = 4;
constexpr size_t most_jammed_statements = 24;

/* Moves one loop inside the loops of its body that all its iterations run
   alike.  */
class sinker
{
public:
  explicit sinker (const statement &loop) : m_differing (loop)
  {
    for_each_statement (loop.body, [this] (const statement &each) {
      if (each.is (action::count))
        m_differing.assigned.erase (each.target);
    });
  }

  bool
  is_uniform (const statement &each) const
  {
    if (!each.is (action::count)
        && !(each.is (action::branch) && contains_loop (each.body)))
      return false;
    bool uniform = !find_escape (each.body) && !find_escape (each.otherwise);
    for (expr operand : { each.value, each.limit, each.step })
      uniform = uniform && (!operand || !m_differing.changes (operand));
    return uniform;
  }

  /* LIST with SPREAD's code in place of each run of other statements.  */
  statements
  sink (const statements &list,
        const std::function<statements (const statements &)> &spread) const
  {
    statements result;
    for (auto each = list.begin (); each != list.end ();)
      if (is_uniform (*each))
        {
          result.push_back (with_body (*each, sink (each->body, spread)));
          result.back ().otherwise = sink (each->otherwise, spread);
          ++each;
        }
      else
        {
          auto end = std::find_if (each, list.end (), [this] (auto &next) {
            return is_uniform (next);
          });
          append (result, spread ({ each, end }));
          each = end;
        }
    return result;
  }

  /* The private variables of LOOP that go from one run to another.  */
  expr_set
  carried (const statement &loop) const
  {
    expr_set result;
    expr_set outer = exposed_variables (loop.body);
    sink (loop.body, [&] (const statements &run) {
      for (expr each : exposed_variables (run))
        if (m_differing.assigned.count (each) && !outer.count (each))
          result.insert (each);
      return statements ();
    });
    return result;
  }

private:
  effects m_differing;
};

/* LOOP in strips of WIDTH.  BODY gives a strip's code from a loop over it.  */
statement
in_strips (const statement &loop, int64_t width,
           const std::function<statements (const statement &)> &body)
{
  expr start = counter (loop.target->name + "_strip", int64 (), false);
  statement strip = with_body (loop, {});
  strip.value = start;
  strip.limit = smaller (start + number (width), loop.limit);
  return count_up (start, loop.value, loop.limit, body (strip), number (width));
}

void
vectorize_across (statement &loop, const sinker &mover, const expr_set &carried,
                  const machine &device)
{
  /* At least one buffer's strip is used again and again.  */
  int64_t bytes = sizeof (float);
  for (expr each : carried)
    bytes += static_cast<int64_t> (each->type->size);
  /* With loops inside loops, a narrow strip of the data is used again and
     again, and stays in the cache.  */
  int64_t width = !device.has_lanes && polyhedral::nesting_depth (loop.body) > 1
                      ? reused_strip
                      : widest_strip;
  while (width * bytes > strip_bytes && width > 8)
    width /= 2;

  loop = in_strips (loop, width, [&] (const statement &strip) {
    expr_map lanes;
    statements code;
    for (expr each : carried)
      {
        expr array = variable (each->name, array_of (each->type, width));
        code.push_back (declare (array));
        lanes[each] = element (array, wide (loop.target) - strip.value);
      }
    append (code, mover.sink (loop.body, [&] (statements run) {
      run.erase (std::remove_if (run.begin (), run.end (),
                                 [&] (auto &each) {
                                   return each.is (action::declare)
                                          && lanes.count (each.target);
                                 }),
                 run.end ());
      substitute (run, lanes);
      return vectorize (with_body (strip, run), device);
    }));
    return code;
  });
}

void
jam (statement &loop, const sinker &mover, const expr_set &carried)
{
  loop = in_strips (loop, jammed_rows, [&] (const statement &strip) {
    std::vector<expr_map> copies (jammed_rows);
    for (int64_t row = 0; row < jammed_rows; row++)
      {
        copies[row][loop.target]
            = convert (loop.target->type, strip.value + number (row));
        for (expr each : carried)
          copies[row][each] = twin (each);
      }
    statements together = mover.sink (loop.body, [&] (const statements &run) {
      statements all;
      for (const expr_map &names : copies)
        {
          statements copy = run;
          substitute (copy, names);
          append (all, copy);
        }
      return all;
    });
    return statements{ branch (
        less (loop.limit, strip.value + number (jammed_rows)),
        { with_body (strip, loop.body) }, together) };
  });
}

/* A compiler may not reorder a sum of reals, so each lane gets its own.  */
void
spread_sums (statement &loop, expansion &code)
{
  if (std::none_of (code.accumulators.begin (), code.accumulators.end (),
                    [] (auto &each) { return each.first->type->is_real (); }))
    {
      loop = block (new_label (), vectorize (loop, code.device));
      return;
    }

  loop = in_strips (loop, partial_sums, [&] (const statement &strip) {
    statements body = loop.body;
    for (const auto &accumulator : code.accumulators)
      {
        expr own = accumulator.first;
        accumulation kind = accumulator.second;
        expr array
            = variable (own->name + "s", array_of (own->type, partial_sums));
        expr lane = counter ("lane", int32 (), true);
        auto for_all = [&] (const statement &action) {
          return count_up (lane, number (0), number (partial_sums), { action });
        };
        append (
            code.prologue,
            { declare (array), for_all (assign (element (array, lane),
                                                identity (kind, own->type))) });
        /* Add up the partial sums by halves, so that these additions are
           vectorised too.  */
        statements total;
        for (int64_t half = partial_sums / 2; half >= fewest_lanes; half /= 2)
          total.push_back (count_up (
              lane, number (0), number (half),
              { assign (element (array, lane),
                        accumulate (
                            kind, element (array, lane),
                            element (array, wide (lane) + number (half)))) }));
        total.push_back (count_up (
            lane, number (0), number (fewest_lanes),
            { assign (own, accumulate (kind, own, element (array, lane))) }));
        code.epilogue.insert (code.epilogue.begin (), total.begin (),
                              total.end ());
        substitute (body, { { own, element (array, wide (loop.target)
                                                       - strip.value) } });
      }
    return vectorize (with_body (strip, body), code.device);
  });
}

/* How the accesses in the deepest loops under LOOP move.  */
struct hot_accesses
{
  /* How many move by one element or not at all, and how many otherwise.  */
  int near_across = 0;
  int far_across = 0;
  int far_along = 0;
};

hot_accesses
survey (const statement &loop)
{
  std::vector<access> all = find_handle_accesses (loop);
  size_t deepest = 0;
  for (const access &each : all)
    deepest = std::max (deepest, loops_in (each.path).size ());
  auto is_near = [] (expr place, expr counter) {
    std::optional<int64_t> stride = stride_of (place, counter);
    return stride && std::abs (*stride) <= 1;
  };
  hot_accesses result;
  for (const access &each : all)
    if (std::vector<const statement *> loops = loops_in (each.path);
        loops.size () == deepest && is_in_buffer (each.place))
      {
        bool is_fixed = !mentions (each.place, loops.back ()->target);
        if (is_near (each.place, loop.target))
          result.near_across++;
        else if (!is_fixed)
          result.far_across++;
        result.far_along += !is_near (each.place, loops.back ()->target);
      }
  return result;
}

/* Whether an innermost loop under LOOP has to wait for its last iteration.  */
bool
has_chain (const statement &loop)
{
  return contains_statement (loop.body, [] (const statement &each) {
    return each.is (action::count) && !contains_loop (each.body)
           && !analyze (each, {}).is_independent ();
  });
}

}

void
use_lanes (statement &loop, expansion &code)
{
  if (loop.down || !is_constant (loop.step, 1) || code.nest.nest->has_results
      || has_tiles (loop.body) || has_allocation (loop.body))
    return;
  bool reduces_array = has_array_reduction (code.nest.nest->reductions);
  code.device.has_lanes ? unroll_short_loops (loop.body)
                        : polyhedral::unroll_windows (loop.body);
  if (!contains_loop (loop.body))
    return reduces_array ? void () : spread_sums (loop, code);

  hot_accesses hot = survey (loop);
  bool is_strip = !reduces_array
                  && (hot.far_across == 0 || hot.far_across < hot.far_along);
  /* Jammed rows may update one element of a reduced array.  */
  if (!is_strip && !reduces_array)
    keep_accumulators_in_variables (loop.body);
  sinker mover (loop);
  expr_set carried = mover.carried (loop);
  if (std::none_of (loop.body.begin (), loop.body.end (),
                    [&] (auto &each) { return mover.is_uniform (each); })
      || std::any_of (carried.begin (), carried.end (), [] (expr each) {
           return each->type->is_aggregate () || each->type->is_handle ();
         }))
    return;

  size_t size = count_statements (loop.body);
  if (is_strip)
    vectorize_across (loop, mover, carried, code.device);
  else if (size <= most_jammed_statements && has_chain (loop))
    jam (loop, mover, carried);
}

bool
block_transpose (statement &outer)
{
  if (outer.body.size () != 1 || !outer.body[0].is (action::count))
    return false;
  statement inner = outer.body[0];
  effects varying (outer);
  std::vector<access> all = find_handle_accesses (inner);
  if (inner.down || !is_constant (inner.step, 1) || contains_loop (inner.body)
      || varying.changes (inner.value) || varying.changes (inner.limit)
      || std::none_of (all.begin (), all.end (), [&] (const access &each) {
           return stride_of (each.place, outer.target) == 1
                  && !stride_of (each.place, inner.target);
         }))
    return false;
  outer = in_strips (inner, transposed_strip, [&] (const statement &strip) {
    return statements{ with_body (outer, { with_body (strip, inner.body) }) };
  });
  return true;
}

}
