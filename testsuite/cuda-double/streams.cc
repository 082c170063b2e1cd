/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "streams.h"

#include "call.h"
#include "allocations.h"
#include "cuda-double.h"
#include "device.h"

#include <chrono>
#include <deque>
#include <map>
#include <memory>
#include <utility>

using namespace fake_cuda;

namespace
{

int busy_device = -1;

/* A position in a queue is the number of items queued before it.  */
class work_queue
{
public:
  const int device = current_device ();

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

  bool
  has_reached (size_t position) const
  {
    return m_done >= position;
  }

  cudaError_t
  run_to (size_t position)
  {
    if (has_reached (position))
      return status_of (device);
    device_access access;
    int outer = std::exchange (busy_device, device);
    for (; m_done < position; m_done++, m_pending.pop_front ())
      if (!has_fault (device))
        m_pending.front () ();
    busy_device = outer;
    return status_of (device);
  }

  /* Refuse the first time, so that callers must cope with either answer.  */
  cudaError_t
  query (size_t position)
  {
    if (position > m_done && position > m_queried && !has_fault (device))
      {
        m_queried = position;
        return cudaErrorNotReady;
      }
    return run_to (position);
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
  /* When it was reached, or null if it does not keep that.  */
  std::shared_ptr<std::chrono::steady_clock::time_point> time;
};

/* Handles are never reused, so that a stale one is always caught.  */
struct handles
{
  std::map<cudaStream_t, shared_queue> streams;
  /* By device.  */
  std::map<int, shared_queue> default_streams;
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
  if (!stream)
    {
      shared_queue &own = the<handles> ().default_streams[current_device ()];
      if (!own)
        own = std::make_shared<work_queue> ();
      return own;
    }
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
  return status_of (device_of (stream));
}

int
fake_cuda::device_of (cudaStream_t stream)
{
  return queue_of (stream)->device;
}

int
fake_cuda::running_device ()
{
  return busy_device;
}

void
fake_cuda::finish_streams_of (int device)
{
  auto finish = [=] (const auto &queues) {
    for (const auto &[key, queue] : queues)
      if (queue->device == device)
        queue->run_to (queue->end ());
  };
  finish (the<handles> ().default_streams);
  finish (the<handles> ().streams);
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
  the<cuda_double_counts> ().waits++;
  return queue->run_to (queue->end ());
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
  the<cuda_double_counts> ().waits++;
  finish_streams_of (current_device ());
  return status_of (current_device ());
}

cudaError_t
cudaLaunchHostFunc (cudaStream_t stream, cudaHostFn_t fn, void *userData)
{
  auto guard = lock ();
  return enqueue (stream, [=] { fn (userData); });
}

cudaError_t
cudaStreamWaitEvent (cudaStream_t stream, cudaEvent_t event,
                     unsigned /* flags */)
{
  auto guard = lock ();
  return enqueue (stream, [awaited = state_of (event)] {
    awaited.queue->run_to (awaited.position);
  });
}

cudaError_t
cudaEventCreateWithFlags (cudaEvent_t *event, unsigned flags)
{
  auto guard = lock ();
  *event = the<handles> ().fresh<cudaEvent_t> ();
  auto &made = the<handles> ().events[*event];
  if (!(flags & cudaEventDisableTiming))
    made.time = std::make_shared<std::chrono::steady_clock::time_point> ();
  return status_of (current_device ());
}

cudaError_t
cudaEventCreate (cudaEvent_t *event)
{
  return cudaEventCreateWithFlags (event, cudaEventDefault);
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
  auto &recorded = state_of (event);
  if (recorded.queue->device != queue->device)
    misuse ("an event is recorded on another device's stream");
  if (recorded.time)
    queue->push (
        [time = recorded.time] { *time = std::chrono::steady_clock::now (); });
  recorded.queue = queue;
  recorded.position = queue->end ();
  return status_of (queue->device);
}

cudaError_t
cudaEventSynchronize (cudaEvent_t event)
{
  auto guard = lock ();
  return state_of (event).queue->run_to (state_of (event).position);
}

cudaError_t
cudaEventQuery (cudaEvent_t event)
{
  auto guard = lock ();
  return state_of (event).queue->query (state_of (event).position);
}

cudaError_t
cudaEventElapsedTime (float *ms, cudaEvent_t start, cudaEvent_t end)
{
  auto guard = lock ();
  for (cudaEvent_t each : { start, end })
    if (!state_of (each).time)
      return fail (cudaErrorInvalidResourceHandle);
    else if (!state_of (each).queue->has_reached (state_of (each).position))
      return cudaErrorNotReady;
  *ms = std::chrono::duration<float, std::milli> (*state_of (end).time
                                                  - *state_of (start).time)
            .count ();
  return cudaSuccess;
}
