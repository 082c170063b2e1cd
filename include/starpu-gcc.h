/* What an annotated program needs to mix in direct calls to StarPU.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_H
#define STARPU_GCC_H

#include <starpu.h>

#ifdef __cplusplus
extern "C"
{
#endif

  /* Use starpu_gcc_codelet instead.  */
  struct starpu_codelet *starpu_gcc_codelet_at (void (*task) (void),
                                                const char *file, int line);

  /* Use starpu_gcc_handle instead.  */
  starpu_data_handle_t starpu_gcc_handle_at (const volatile void *registered,
                                             const char *file, int line);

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

/* The vector handle of the registration that starts at REGISTERED.  It lasts
   until that is unregistered.  From then on the registration's slices are
   ordered as if each were all of it.  */
#define starpu_gcc_handle(registered)                                          \
  starpu_gcc_handle_at (registered, __FILE__, __LINE__)

#endif
