/* Telling ThreadSanitizer how calls are ordered.
   SPDX-License-Identifier: LGPL-2.1-or-later

   It cannot see how we order them, nor how StarPU does.  So it is told that a
   task, or a thread that has waited, follows all the calls that were made or
   had ended by then.  It still sees a race with a task that is running, or that
   nobody has waited for.  */

#ifndef STARPU_GCC_RUNTIME_SANITIZER_H
#define STARPU_GCC_RUNTIME_SANITIZER_H

/* These weak symbols are null unless the program was built with ThreadSanitizer
   or, for __asan_init, AddressSanitizer.  */
extern "C" __attribute__ ((weak, visibility ("default"))) void __asan_init ();
extern "C" __attribute__ ((weak, visibility ("default"))) void
__tsan_acquire (void *);
extern "C" __attribute__ ((weak, visibility ("default"))) void
__tsan_release (void *);
extern "C" __attribute__ ((weak, visibility ("default"))) void
AnnotateIgnoreWritesBegin (const char *, int);
extern "C" __attribute__ ((weak, visibility ("default"))) void
AnnotateIgnoreWritesEnd (const char *, int);

namespace starpu_gcc
{

/* If the runtime is itself built with ThreadSanitizer, the annotations are off,
   as they would hide the runtime's own races.  */
#ifdef __SANITIZE_THREAD__
constexpr bool tells_sanitizer = false;
#else
constexpr bool tells_sanitizer = true;
#endif

inline char sanitizer_token;

inline void
publish_to_sanitizer ()
{
  if (tells_sanitizer && __tsan_release)
    __tsan_release (&sanitizer_token);
}

inline void
follow_for_sanitizer ()
{
  if (tells_sanitizer && __tsan_acquire)
    __tsan_acquire (&sanitizer_token);
}

/* ThreadSanitizer sees the runtime's allocations and copies, but not the locks
   around them.  So it is told to IGNORE a thread's accesses while the thread is
   in the runtime.  */
inline void
hide_from_sanitizer (bool ignore)
{
  if (tells_sanitizer && AnnotateIgnoreWritesBegin)
    (ignore ? AnnotateIgnoreWritesBegin : AnnotateIgnoreWritesEnd) ("", 0);
}

}

#endif
