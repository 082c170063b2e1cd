/* A task's footprint: regions that are evaluated at each call.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FOOTPRINTS_REGIONS_H
#define STARPU_GCC_PLUGIN_FOOTPRINTS_REGIONS_H

#include "footprints/accesses.h"
#include "footprints/bounds.h"
#include "frontend/model.h"

namespace starpu_gcc::footprints
{

/* The bytes of an access over all its loops.  Its values are invariant, but for
   the indexes of its own loops.  */
struct region
{
  struct dimension
  {
    formula count;
    formula stride;
    bool
    operator== (const dimension &other) const
    {
      return count == other.count && stride == other.stride;
    }
  };

  /* A loop that the lister runs, as over an array of rows.  */
  struct enumeration
  {
    std::vector<test> tests;
    symbol index;
    formula first;
    formula last;
    bool
    operator== (const enumeration &other) const
    {
      return std::tie (tests, index, first, last)
             == std::tie (other.tests, other.index, other.first, other.last);
    }
  };

  starpu_gcc_shape shape;
  bool writes;
  int flags = 0;
  std::vector<enumeration> loops{};
  std::vector<test> tests{};
  /* Runs of WIDTH bytes from ADDRESS, along each dimension.  */
  formula address{};
  formula width{};
  std::vector<dimension> dimensions{};
  /* The width is never less than this.  */
  int64_t least_width = 0;
  /* Whether the body surely makes the access, and the loads in its address, if
     the tests pass.  */
  bool is_reached = false;
  /* The wider region to use if an assumption fails.  It is null for a region
     that may be anywhere.  If IS_CONFINED, the runtime also clips this region
     to its fallback.  */
  std::shared_ptr<const region> fallback{};
  bool is_confined = false;

  /* ROOT is the pointer through which the region is reached, or 0.  PARAMETER
     is the index of the buffer that it belongs to, or -1.  */
  symbol root = 0;
  int parameter = -1;
  std::string name{};
  /* The first of the accesses that it stands for.  */
  const access *origin = nullptr;
};

struct task_footprint
{
  findings found;
  /* The regions of the two listers.  WIDE needs fewer loads, and is used when
     NARROW would have to wait for one.  It is empty if it would be the same as
     NARROW.  */
  std::vector<region> narrow;
  std::vector<region> wide;
  /* The addresses of the pointers whose changes have been followed, with their
     cells.  */
  std::vector<std::pair<formula, int>> watched;
  /* The regions before any were left out as needless, for messages; and the
     size of each parameter's extent.  */
  std::vector<region> inferred;
  std::vector<std::optional<formula>> extents;
};

/* Sums up the accesses of a task.  */
class summarizer
{
public:
  summarizer (const task &owner, findings &found);

  /* Append the regions of the access MADE to REGIONS.  */
  void add (const access &made, std::vector<region> &regions);

  /* The invariant VALUE as the lister evaluates it, if it can.  */
  std::optional<formula> settle (const formula &value);

private:
  struct attempt;

  bounds make_bounds (const std::map<symbol, symbol> &indexes);
  std::optional<formula> settle_load (symbol name);
  bool collect_variables (const formula &value, std::set<symbol> &variables);
  void collect_loads (const formula &value, std::set<formula> &loads,
                      std::set<symbol> &counters);
  bool enumerate (attempt &tried, region &made);
  bool split_dimensions (bounds &known, const formula &address, region &made);
  std::optional<region> try_bounding (attempt tried);
  std::optional<region> bound (const access &made, const formula &address,
                               const std::vector<formula> &guards);
  bool is_of_arguments (const formula &value);
  region enclosure (const access &made, const formula &address,
                    const std::vector<formula> &guards, const access &origin);
  void describe (region &made, const access &origin, const formula &address);

  const task &m_owner;
  findings &m_found;
  atom_table &m_atoms;
  /* The places that the body plainly writes.  The key is the part of the
     address that is not constant, and the value is a range of offsets from
     there.  */
  std::multimap<formula, interval> m_written;
  std::map<symbol, formula> m_changing;
  std::map<symbol, symbol> m_indexes;
};

/* Join the REGIONS that adjoin or repeat each other.  */
void merge_regions (std::vector<region> &regions);

/* The loads that the lister makes for MADE.  */
std::set<symbol> loads_of (atom_table &atoms, const region &made);

/* VALUE, and MADE, in the user's terms.  */
std::string describe_value (atom_table &atoms, const formula &value);
std::string describe_region (atom_table &atoms, const region &made);

/* Work out the footprint of OWNER, and the origins of its parameters'
   bytes.  */
void infer_footprint (task &owner);

/* `assign_regions' attributes to the implicit buffer INDEX of OWNER the regions
   that lie in it.  `release_regions' detaches the regions from a buffer that no
   device is given.  */
void assign_regions (task &owner, size_t index);
void release_regions (task &owner, size_t index);

}

#endif
