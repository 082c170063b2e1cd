/* The sizes of threads' stacks, and running on a larger one.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "process/stacks.h"
#include "process/sanitizer.h"

#include <algorithm>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>
#include <utility>

namespace starpu_gcc
{

namespace
{

/* What stands for a stack with no limit.  Only the pages in use take memory. */
constexpr size_t unlimited_stack = size_t{ 1 } << 30;
constexpr size_t usual_stack = size_t{ 8 } << 20;
/* A large frame could step over a smaller guard.  */
constexpr size_t guard_bytes = size_t{ 1 } << 20;

/* The size of the stack that this thread is on, or 0 until that is known.  */
thread_local size_t current_size;

/* A stack that a thread keeps, so that its next use finds the pages there.  */
class spare_stack
{
public:
  spare_stack () = default;
  spare_stack (const spare_stack &) = delete;
  spare_stack &operator= (const spare_stack &) = delete;

  ~spare_stack ()
  {
    /* If a task calls exit, this destructor runs on the spare stack, which must
       then stay mapped.  */
    if (!is_in_use)
      release ();
  }

  stack_t
  with_size (size_t size, site where)
  {
    if (m_size < size)
      {
        release ();
        m_memory = static_cast<char *> (mmap (
            nullptr, guard_bytes + size, PROT_READ | PROT_WRITE,
            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0));
        if (m_memory == MAP_FAILED)
          fatal (where,
                 "there is no memory for a stack of %zu bytes, as large as the "
                 "caller's; give the calling thread a smaller one",
                 size);
        mprotect (m_memory, guard_bytes, PROT_NONE);
        m_size = size;
      }
    return { m_memory + guard_bytes, 0, m_size };
  }

  bool is_in_use = false;

private:
  void
  release ()
  {
    if (m_size > 0)
      munmap (m_memory, guard_bytes + std::exchange (m_size, 0));
  }

  char *m_memory = nullptr;
  size_t m_size = 0;
};

thread_local const std::function<void ()> *switched_work;

void
switch_to (spare_stack &stack, size_t size, site where,
           const std::function<void ()> &work)
{
  ucontext_t here;
  ucontext_t there;
  getcontext (&there);
  there.uc_stack = stack.with_size (size, where);
  there.uc_link = &here;
  makecontext (
      &there, [] { (*switched_work) (); }, 0);
  switched_work = &work;
  size_t before = std::exchange (current_size, size);
  stack.is_in_use = true;
  swapcontext (&here, &there);
  stack.is_in_use = false;
  current_size = before;
}

}

size_t
main_stack_size ()
{
  rlimit limit;
  if (getrlimit (RLIMIT_STACK, &limit) != 0)
    return usual_stack;
  if (limit.rlim_cur <= unlimited_stack)
    return limit.rlim_cur;
  /* Under a limit on the address space, the workers' stacks take a small part.
   */
  getrlimit (RLIMIT_AS, &limit);
  return std::clamp<size_t> (limit.rlim_cur
                                 / (8 * sysconf (_SC_NPROCESSORS_ONLN)),
                             usual_stack, unlimited_stack);
}

size_t
own_stack_size ()
{
  if (current_size > 0)
    return current_size;
  pthread_attr_t attributes;
  if (gettid () == getpid ()
      || pthread_getattr_np (pthread_self (), &attributes) != 0)
    return current_size = main_stack_size ();
  pthread_attr_getstacksize (&attributes, &current_size);
  pthread_attr_destroy (&attributes);
  return current_size;
}

size_t
stack_for_recursion (size_t size)
{
  /* A sanitizer loses track of a thread that changes stacks.  */
  if (__asan_init || __tsan_acquire)
    return size;
  /* Only the pages in use take memory, but all count against a limit on the
     address space.  */
  static const bool is_limited = [] {
    rlimit limit;
    return getrlimit (RLIMIT_AS, &limit) != 0
           || limit.rlim_cur != RLIM_INFINITY;
  }();
  return size + (is_limited ? 2 : 32) * usual_stack;
}

void
run_with_stack (size_t size, site where, const std::function<void ()> &work)
{
  if (size <= own_stack_size ())
    return work ();
  thread_local spare_stack kept;
  spare_stack another;
  switch_to (kept.is_in_use ? another : kept, size, where, work);
}

}
