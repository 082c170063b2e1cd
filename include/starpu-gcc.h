/* What an annotated program needs to know its rank, or to mix in direct calls
   to StarPU.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_H
#define STARPU_GCC_H

/* Without the plugin, a program that only asks for its rank needs neither
   StarPU's headers nor our library.  */
#if defined STARPU_GCC_PLUGIN || !defined __has_include
#define STARPU_GCC_HAS_STARPU 1
#elif __has_include(<starpu.h>)
#define STARPU_GCC_HAS_STARPU 1
#endif

#ifdef STARPU_GCC_HAS_STARPU
#include <starpu.h>
#endif

#ifdef __cplusplus
extern "C"
{
#endif

  /* Use starpu_gcc_rank and starpu_gcc_ranks instead.  */
  int starpu_gcc_get_rank (void) __attribute__ ((__weak__));
  int starpu_gcc_get_ranks (void) __attribute__ ((__weak__));

  /* This process's rank, counted from 0, and the number of ranks.  There is one
     rank until `initialize distributed', and always without the plugin.  */
  static __inline__ int
  starpu_gcc_rank (void)
  {
    return starpu_gcc_get_rank ? starpu_gcc_get_rank () : 0;
  }

  static __inline__ int
  starpu_gcc_ranks (void)
  {
    return starpu_gcc_get_ranks ? starpu_gcc_get_ranks () : 1;
  }

#ifdef STARPU_GCC_HAS_STARPU
  /* Use starpu_gcc_codelet instead.  */
  struct starpu_codelet *starpu_gcc_codelet_at (void (*task) (void),
                                                const char *file, int line);

  /* Use starpu_gcc_handle instead.  */
  starpu_data_handle_t starpu_gcc_handle_at (const volatile void *registered,
                                             const char *file, int line);
#endif

#ifdef __cplusplus
}
#endif

/* The codelet of the function TASK.  Insert it with one STARPU_VALUE for each
   value parameter and one handle for each buffer parameter, in order.  */
#ifdef __cplusplus
#define starpu_gcc_codelet(task)                                               \
  starpu_gcc_codelet_at (reinterpret_cast<void (*) ()> (task), __FILE__,       \
                         __LINE__)
#else
#define starpu_gcc_codelet(task)                                               \
  starpu_gcc_codelet_at ((void (*) (void)) (task), __FILE__, __LINE__)
#endif

/* The vector handle of the registration that starts at REGISTERED.  The handle
   is valid until the memory is unregistered.  Once a registration has a handle,
   a use of any slice is ordered as a use of the whole.  */
#define starpu_gcc_handle(registered)                                          \
  starpu_gcc_handle_at (registered, __FILE__, __LINE__)

#endif
