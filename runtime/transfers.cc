/* Moving the program's bytes between ranks, in order with its tasks.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "transfers.h"

#include "batches.h"
#include "host-step.h"
#include "idleness.h"
#include "segments.h"

#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace starpu_gcc
{

namespace
{

class transfer : public pooled_activity<transfer>
{
public:
  observation::step *observed = nullptr;
};

std::atomic<int> unfinished_transfers;

void
end_transfer (void *argument)
{
  auto &ended = *static_cast<transfer *> (argument);
  if (ended.observed)
    observation::end_call (*ended.observed);
  ended.finish ();
  resume_batches ();
  wake_workers ();
  --unfinished_transfers;
}

void
release_pages (byte_range range)
{
  uintptr_t page = sysconf (_SC_PAGESIZE);
  byte_range whole
      = { (range.begin + page - 1) / page * page, range.end / page * page };
  if (whole.begin < whole.end)
    madvise (whole.pointer (), whole.size (), MADV_DONTNEED);
}

}

ticket
post_transfer (network &means, bool is_send, byte_range range, int peer,
               int64_t tag, site where, observation::step *observed)
{
  transfer &posted = transfer::create (where);
  ticket result = posted.current ();
  posted.observed = observed;
  charge (task_bytes);
  close_batch ();
  sweep_segments ();
  segment &whole = as_one_segment (range);
  order_after_batches (range, !is_send);
  whole.add_use (posted, is_send ? STARPU_R : STARPU_W, false);
  ++unfinished_transfers;
  means.post (is_send, whole.need_handle (), peer, tag, end_transfer, &posted);
  if (!whole.home_is_current)
    wake_devices ();
  return result;
}

bool
any_transfer ()
{
  return unfinished_transfers > 0;
}

void
release_copies (runtime_lock &lock, std::vector<byte_range> ranges, site where)
{
  std::sort (ranges.begin (), ranges.end (),
             [] (byte_range a, byte_range b) { return a.begin < b.begin; });
  byte_range run = { 0, 0 };
  for (byte_range range : ranges)
    {
      cover (range);
      await (lock, users_of (range, false), where, "making room in the cache");
      remove_segments (range, false);
      /* Neighbours may share a page.  */
      if (range.begin != run.end)
        release_pages (std::exchange (run, range));
      run.end = range.end;
    }
  release_pages (run);
}

}
