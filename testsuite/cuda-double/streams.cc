/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "streams.h"

#include "call.h"
#include "allocations.h"

#include <deque>
#include <map>
#include <memory>

using namespace fake_cuda;

namespace
{

/* A position in a queue is the number of items queued before it.  */
class work_queue
{
public:
  void
  push (std::function<void ()> work)
  {
    m_pending.push_back (std::move (work));
  }

  size_t
  end () const
  {
    return m_done + m_pending.size ();
  }

  void
  run_to (size_t position)
  {
    if (m_done >= position)
      return;
    device_access access;
    for (; m_done < position; m_done++, m_pending.pop_front ())
      m_pending.front () ();
  }

  /* Refuse the first time, so that callers must cope with either answer.  */
  cudaError_t
  query (size_t position)
  {
    if (position > m_done && position > m_queried)
      {
        m_queried = position;
        return cudaErrorNotReady;
      }
    run_to (position);
    return cudaSuccess;
  }

private:
  std::deque<std::function<void ()>> m_pending;
  size_t m_done = 0;
  size_t m_queried = 0;
};

using shared_queue = std::shared_ptr<work_queue>;

struct event
{
  shared_queue queue = std::make_shared<work_queue> ();
  size_t position = 0;
};

/* Handles are never reused, so that a stale one is always caught.  */
struct handles
{
  std::map<cudaStream_t, shared_queue> streams
      = { { nullptr, std::make_shared<work_queue> () } };
  std::map<cudaEvent_t, event> events;
  std::deque<char> addresses;

  template <typename Handle>
  Handle
  fresh ()
  {
    return reinterpret_cast<Handle> (&addresses.emplace_back ());
  }
};

const shared_queue &
queue_of (cudaStream_t stream)
{
  auto &streams = the<handles> ().streams;
  auto found = streams.find (stream);
  if (found == streams.end ())
    misuse ("use of a stream that does not exist");
  return found->second;
}

event &
state_of (cudaEvent_t handle)
{
  auto &events = the<handles> ().events;
  auto found = events.find (handle);
  if (found == events.end ())
    misuse ("use of an event that does not exist");
  return found->second;
}

} // namespace

cudaError_t
fake_cuda::enqueue (cudaStream_t stream, std::function<void ()> work)
{
  queue_of (stream)->push (std::move (work));
  return cudaSuccess;
}

void
fake_cuda::finish_all_streams ()
{
  for (const auto &[stream, queue] : the<handles> ().streams)
    queue->run_to (queue->end ());
}

/* A blocking stream is ordered with the default one, so shares its queue.  */
cudaError_t
cudaStreamCreateWithFlags (cudaStream_t *pStream, unsigned flags)
{
  auto guard = lock ();
  *pStream = the<handles> ().fresh<cudaStream_t> ();
  the<handles> ().streams[*pStream] = (flags & cudaStreamNonBlocking)
                                          ? std::make_shared<work_queue> ()
                                          : queue_of (nullptr);
  return cudaSuccess;
}

cudaError_t
cudaStreamCreate (cudaStream_t *pStream)
{
  return cudaStreamCreateWithFlags (pStream, cudaStreamDefault);
}

cudaError_t
cudaStreamDestroy (cudaStream_t stream)
{
  auto guard = lock ();
  if (!stream)
    return fail (cudaErrorInvalidResourceHandle);
  cudaStreamSynchronize (stream);
  the<handles> ().streams.erase (stream);
  return cudaSuccess;
}

cudaError_t
cudaStreamSynchronize (cudaStream_t stream)
{
  auto guard = lock ();
  const auto &queue = queue_of (stream);
  queue->run_to (queue->end ());
  return cudaSuccess;
}

cudaError_t
cudaStreamQuery (cudaStream_t stream)
{
  auto guard = lock ();
  const auto &queue = queue_of (stream);
  return queue->query (queue->end ());
}

cudaError_t
cudaDeviceSynchronize ()
{
  auto guard = lock ();
  finish_all_streams ();
  return cudaSuccess;
}

cudaError_t
cudaEventCreateWithFlags (cudaEvent_t *event, unsigned /* flags */)
{
  auto guard = lock ();
  *event = the<handles> ().fresh<cudaEvent_t> ();
  the<handles> ().events.try_emplace (*event);
  return cudaSuccess;
}

cudaError_t
cudaEventDestroy (cudaEvent_t event)
{
  auto guard = lock ();
  if (the<handles> ().events.erase (event) == 0)
    return fail (cudaErrorInvalidResourceHandle);
  return cudaSuccess;
}

cudaError_t
cudaEventRecord (cudaEvent_t event, cudaStream_t stream)
{
  auto guard = lock ();
  const auto &queue = queue_of (stream);
  state_of (event) = { queue, queue->end () };
  return cudaSuccess;
}

cudaError_t
cudaEventSynchronize (cudaEvent_t event)
{
  auto guard = lock ();
  const auto &[queue, position] = state_of (event);
  queue->run_to (position);
  return cudaSuccess;
}

cudaError_t
cudaEventQuery (cudaEvent_t event)
{
  auto guard = lock ();
  const auto &[queue, position] = state_of (event);
  return queue->query (position);
}
