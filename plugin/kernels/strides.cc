/* Finding the rows and planes in a flattened subscript.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/strides.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

/* A smaller constant is more likely a step than the length of a row.  */
constexpr int64_t shortest_constant_row = 4;

struct candidate
{
  polynomial stride;
  /* The age of what it multiplies: outer counters are older.  */
  size_t age;

  int64_t
  scale () const
  {
    return stride.terms ().front ().coefficient;
  }
};

/* Append the factors of what varies in INDEX, and of outer counters.  */
void
add_candidates (const polynomial &index, const effects &varying,
                std::vector<candidate> &list)
{
  std::map<monomial, polynomial> factors_of;
  for (const auto &[factors, coefficient] : index.terms ())
    {
      monomial moving;
      monomial fixed;
      for (expr atom : factors)
        (varying.changes (atom) || atom->where == storage::counter ? moving
                                                                   : fixed)
            .push_back (atom);
      if (!moving.empty ())
        factors_of[moving]
            = factors_of[moving] + polynomial (coefficient, fixed);
    }
  for (const auto &[moving, factor] : factors_of)
    list.push_back (
        { factor
              * polynomial (factor.terms ().front ().coefficient < 0 ? -1 : 1),
          moving[0]->age });
}

/* Whether STRIDE is a sum of multiples of those in KNOWN, as a diagonal's
   is.  */
bool
is_made_of (polynomial stride, const std::vector<candidate> &known)
{
  bool is_number = stride.degree () == 0;
  for (auto each = known.rbegin (); each != known.rend (); ++each)
    if (is_number ? each->stride == stride : each->stride.degree () > 0)
      {
        polynomial rest = stride;
        if (rest.divide (each->stride).degree () == 0)
          stride = rest;
      }
  return is_number ? stride.terms ().empty () : stride.degree () == 0;
}

/* In a matrix with constant rows of N, a diagonal has a stride of about N.  Of
   two such numbers, the row is taken to be the one that is used more, or else
   the rounder.  */
void
drop_diagonals (std::vector<candidate> &candidates)
{
  constexpr int64_t steepest = 2;
  std::map<int64_t, int> uses;
  for (const candidate &each : candidates)
    if (each.stride.degree () == 0)
      uses[each.scale ()]++;
  auto merit = [&] (int64_t size) {
    return std::tuple (uses[size], size & -size, -size);
  };
  auto is_diagonal = [&] (const candidate &each) {
    if (each.stride.degree () == 0
        && each.scale () >= 2 * shortest_constant_row)
      for (int64_t row = each.scale () - steepest;
           row <= each.scale () + steepest; row++)
        if (merit (row) > merit (each.scale ()))
          return true;
    return false;
  };
  candidates.erase (
      std::remove_if (candidates.begin (), candidates.end (), is_diagonal),
      candidates.end ());
}

std::vector<polynomial>
choose_strides (std::vector<candidate> candidates, bool with_constants)
{
  auto complexity = [] (const candidate &each) {
    return std::tuple (each.stride.degree (), each.stride.terms ().size (),
                       each.scale ());
  };
  std::stable_sort (
      candidates.begin (), candidates.end (),
      [&] (auto &a, auto &b) { return complexity (a) < complexity (b); });
  std::vector<candidate> chosen;
  for (const candidate &each : candidates)
    if ((each.stride.degree () > 0
         || (with_constants && each.scale () >= shortest_constant_row))
        && !is_made_of (each.stride, chosen))
      chosen.push_back (each);

  auto length = [] (const candidate &each) {
    size_t degree = each.stride.degree ();
    return std::tuple (degree, degree == 0 ? each.scale () : 0, ~each.age);
  };
  std::stable_sort (chosen.begin (), chosen.end (),
                    [&] (auto &a, auto &b) { return length (a) > length (b); });
  std::vector<polynomial> strides (chosen.size ());
  std::transform (chosen.begin (), chosen.end (), strides.begin (),
                  [] (const candidate &each) { return each.stride; });
  return strides;
}

/* The atom that most products in P have, as `n' in `p * n - q * n'; or
   null.  */
expr
commonest_factor (const polynomial &p)
{
  std::map<expr, int> counts;
  expr best;
  for (const auto &[factors, coefficient] : p.terms ())
    for (expr atom : factors)
      if (factors.size () > 1 && ++counts[atom] > (best ? counts[best] : 0))
        best = atom;
  return best;
}

}

std::vector<std::vector<polynomial>>
guess_strides (const std::vector<polynomial> &indexes, const effects &varying)
{
  std::vector<candidate> candidates;
  for (const polynomial &each : indexes)
    add_candidates (each, varying, candidates);
  drop_diagonals (candidates);

  std::vector<std::vector<polynomial>> guesses;
  std::vector<polynomial> strides = choose_strides (candidates, false);
  if (!strides.empty ())
    guesses.push_back (strides);
  else if (expr factor = commonest_factor (indexes.front () - indexes.back ());
           factor && !varying.changes (factor))
    guesses.push_back ({ polynomial (1, { factor }) });
  if (std::vector<polynomial> more = choose_strides (candidates, true);
      more.size () > strides.size ())
    guesses.push_back (more);
  return guesses;
}

polynomial
row_length (const polynomial &outer, const polynomial &inner)
{
  polynomial rest = outer;
  polynomial length = rest.divide (inner);
  if (rest.terms ().empty ())
    return length;
  expr divisor = inner.value ();
  return exactly (choose (less (number (0), divisor), outer.value () / divisor,
                          number (0)));
}

}
