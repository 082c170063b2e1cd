/* Which ranks have which bytes, and so where a call runs and what must move.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Every rank keeps the same directory, by walking every call.  Addresses
   differ between ranks, so nothing here depends on the order or the
   distance of two objects.  Memory that is in no piece has the same value
   on all ranks.  */

#ifndef STARPU_GCC_RUNTIME_DIRECTORY_H
#define STARPU_GCC_RUNTIME_DIRECTORY_H

#include "base/address-map.h"

#include <functional>
#include <list>
#include <map>
#include <vector>

namespace starpu_gcc
{

enum class buffer_use
{
  read,
  update,
  overwrite,
  reduce
};

struct shared_buffer
{
  byte_range range;
  buffer_use use;
  const starpu_gcc_task *task = nullptr;
  const char *name = nullptr;
  /* As for a parameter.  */
  bool has_pointers = false;
  bool has_tracked_pointers = false;
};

class directory
{
public:
  /* A `mover' is told of each move of a piece, in the same order on all
     ranks.  */
  struct piece;
  using mover = std::function<void (const piece &moved, int from, int to)>;

  /* A CACHE_LIMIT of 0 stands for the default.  */
  directory (int ranks, size_t cache_limit, mover move);

  /* RANGE is registered, with an OWNER or with -1.  */
  void add_registration (byte_range range, int owner);

  /* A hash of what is known of RANGE, which is the same on all ranks.  */
  uint64_t describe (byte_range range);

  bool has_piece_in (byte_range range) const;

  /* Whether some rank's host lacks a piece in RANGE.  */
  bool is_any_lacking (byte_range range) const;

  /* The parts of RANGE that are in no piece.  */
  std::vector<byte_range> gaps_in (byte_range range);

  /* Make pieces cover RANGE, and end where it does.  */
  void cover (byte_range range);

  /* Choose the rank that runs a call with BUFFERS, move them there, and return
     it.  The written buffers must already be covered by pieces.  A call that
     IS_PINNED runs on rank 0.  */
  int begin_call (const std::vector<shared_buffer> &buffers,
                  bool is_pinned = false);

  /* The call with BUFFERS has been given to RANK.  Record its writes, and send
     them to any owners that the program named.  */
  void end_call (const std::vector<shared_buffer> &buffers, int rank);

  /* The pieces of RANGE, or those with no named owner, in an order that all
     ranks agree on.  */
  std::vector<piece *> pieces_in (byte_range range);
  std::vector<piece *> unowned_pieces ();

  /* Let no piece lie partly in RANGE.  */
  void cut_around (byte_range range);

  /* Send the piece SENT to every rank that lacks it.  */
  void broadcast (piece &sent);

  /* The host may write the piece WRITTEN, so from now on trust only its named
     owner's copy.  */
  void distrust_copies (piece &written);

  void forget (piece &forgotten);

  /* Whether some rank has been sent so much that all should pause.  */
  bool
  needs_pause () const
  {
    return m_needs_pause;
  }

  /* Shrink the caches, and return what RANK no longer needs.  */
  std::vector<byte_range> pause (int rank);

  /* A copy of a piece on a rank other than its source.  It may be stale.  */
  struct copy
  {
    int rank;
    bool is_current;
    /* For a piece with a named owner: its place in that rank's cache.  */
    std::list<piece *>::iterator place;
  };

  struct piece
  {
    byte_range range{};
    uint64_t id = 0;
    /* OWNER is the rank that runs the calls which write the piece, or -1.
       SOURCE is a rank that has its current value.  */
    int owner = -1;
    int source = 0;
    bool owner_is_named = false;
    bool is_everywhere = true;
    /* Whether a guard has brought it to all ranks, though the host may since
       have changed it and only its owner's copy is trusted.  */
    bool is_with_hosts = false;
    /* The task and parameter that wrote it, if it holds pointers.  */
    const char *pointer_task = nullptr;
    const char *pointer_parameter = nullptr;
    /* The size of the last buffer that wrote it.  */
    size_t written_size = 0;
    std::vector<copy> copies;

    bool
    is_lacking () const
    {
      return !is_everywhere && !is_with_hosts;
    }
  };

private:
  struct rank_state
  {
    /* The bytes that the rank owns because the program named it, and those that
       the runtime assigned to it.  */
    size_t share = 0;
    size_t load = 0;
    /* The least recently used comes first.  */
    std::list<piece *> cache;
    size_t cached = 0;
    size_t received_since_pause = 0;
  };

  void cut_at (uintptr_t address);
  void set_owner (piece &owned, int owner);
  int owner_for_writer (byte_range range,
                        const std::vector<shared_buffer> &buffers);
  int choose_rank (const std::vector<shared_buffer> &buffers);
  copy &copy_on (piece &used, int rank);
  void move (piece &moved, int from, int to);
  void drop_copies (piece &dropped);
  size_t cache_limit (const rank_state &rank) const;

  address_map<piece> m_pieces;
  /* The pieces with no named owner, by id.  */
  std::map<uint64_t, piece *> m_unowned;
  std::vector<rank_state> m_ranks;
  size_t m_cache_limit;
  mover m_move;
  uint64_t m_last_id = 0;
  size_t m_next_rank = 0;
  size_t m_most_borrowed = 0;
  bool m_needs_pause = false;
};

}

#endif
