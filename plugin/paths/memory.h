/* What is known of the values in variables and in memory.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_PATHS_MEMORY_H
#define STARPU_GCC_PLUGIN_PATHS_MEMORY_H

#include "paths/symbols.h"
#include "translation/written.h"

namespace starpu_gcc::paths
{

/* A store of one sort is taken not to change values of another.  */
enum class value_sort
{
  integer,
  real,
  pointer
};

/* A value that was stored at a constant offset from a base.  */
struct cell
{
  formula value;
  int64_t size;
  value_sort sort;
  /* It only names what is there anyway, and is not the result of a store.  */
  bool implied = false;
  /* It stands for any pointer with its base.  */
  bool widened = false;
};

using cell_place = std::pair<symbol, int64_t>;

/* Those of one path.  */
using cells = std::map<cell_place, std::shared_ptr<const cell>>;

/* Where a path has no cell, a read gives a symbol, which stays the same until
   any path makes a store that may be to that place.  */
class memory
{
public:
  explicit memory (symbol_table &symbols) : m_symbols (symbols) {}

  formula load (const cells &known, const formula &address, tree type);
  void store (cells &known, const formula &address, tree type,
              const formula &value);
  /* The pointer that is known to have been stored at ADDRESS.  */
  std::optional<formula> pointer_at (const cells &known,
                                     const formula &address);
  /* Give a name to the pointer at ADDRESS, which stays as it is.  */
  void imply (cells &known, const formula &address, const formula &value);

  /* Anything may have been stored in the object that ADDRESS lies in.  */
  void clobber (cells &known, const formula &address);
  /* Likewise, but its pointers stay.  */
  void clobber_numbers (cells &known, const formula &address);
  /* Likewise for all that other functions can reach.  Watched values stay, as
     the check is told if such a function is handed their address.  */
  void clobber_exposed (cells &known);
  /* Likewise for all objects.  */
  void clobber_all (cells &known, bool keeps_watched = false);

  static void end_life (cells &known, symbol object);

  /* What stands for two values of one cell after a merge, if anything does. */
  using join_function = std::function<std::optional<formula> (const formula &,
                                                              const formula &)>;

  /* Keep in KNOWN what OTHER agrees with, or what JOIN makes of both.  Returns
     whether it lost any.  If the paths differ by a derived condition, so does
     all that they disagree on: that is BY_DERIVED.  */
  bool merge (cells &known, const cells &other, const join_function &join,
              bool by_derived);

  /* Record that the object BASE holds VALUE, if a buffer is watched.  */
  void note_holder (symbol base, const formula &value);

private:
  /* When values of each sort were last changed.  */
  using times = std::array<int, 3>;

  bool may_share (symbol a, symbol b);
  std::set<symbol> alternatives (const formula &a, const formula &b);
  void note_store (cells &known, symbol base, std::optional<int64_t> offset,
                   int64_t size, value_sort sort);
  void note_loss (const cells::value_type &lost);
  void note_forgotten (symbol base, const formula &value);
  template <typename Predicate>
  void forget_if (cells &known, Predicate is_forgotten);
  void note_guess (const cells &known, symbol base,
                   std::optional<int64_t> offset, int64_t size);
  int last_change (symbol base, std::optional<int64_t> offset, int64_t size,
                   value_sort sort);

  symbol_table &m_symbols;
  int m_now = 0;
  int m_all_changed = 0;
  int m_exposed_changed = 0;
  /* By the word that was stored to; anywhere, and at an unknown offset, from
     each base; and by the kind of an exposed base.  */
  std::map<cell_place, times> m_words;
  std::map<symbol, times> m_anywhere;
  std::map<symbol, times> m_indexed;
  std::map<symbol_kind, times> m_kinds;
};

}

#endif
