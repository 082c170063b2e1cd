/* SPDX-License-Identifier: GPL-3.0-or-later */
/* StarPU hands work from thread to thread under spin locks that TSan cannot
   see.  These stand in front of its functions, and tell TSan that a task or a
   callback comes after the submissions and tasks that ended before it began. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>
#include <starpu.h>
#include <stdlib.h>
#include <string.h>

#define NEXT(function) ((__typeof__ (function) *)dlsym (RTLD_NEXT, #function))

static char handover;

static void
take_over (void *unused)
{
  (void)unused;
  __tsan_acquire (&handover);
}

static starpu_cpu_func_t host_step;

static void
run_host_step (void *buffers[], void *argument)
{
  host_step (buffers, argument);
  __tsan_release (&handover);
}

/* The runtime's own tasks do not pass through starpu_gcc_execute.  */
static void
watch_host_steps (struct starpu_codelet *codelet)
{
  if (!codelet || !codelet->name
      || strcmp (codelet->name, "starpu_gcc_host_step") != 0
      || codelet->cpu_funcs[0] == run_host_step)
    return;
  if (!host_step)
    host_step = codelet->cpu_funcs[0];
  codelet->cpu_funcs[0] = run_host_step;
}

int
starpu_task_submit (struct starpu_task *task)
{
  watch_host_steps (task->cl);
  /* The thread that finds a task ready gives it to the scheduler, or ends it if
     it has no codelet.  */
  if (!task->prologue_callback_func)
    task->prologue_callback_func = take_over;
  if (task->cl && !task->prologue_callback_pop_func)
    task->prologue_callback_pop_func = take_over;
  __tsan_release (&handover);
  return NEXT (starpu_task_submit) (task);
}

void
starpu_gcc_execute (const void *implementation, void *buffers[], void *argument)
{
  NEXT (starpu_gcc_execute) (implementation, buffers, argument);
  __tsan_release (&handover);
}

struct callback
{
  void (*function) (void *);
  void *argument;
};

static void
run_callback (void *pointer)
{
  take_over (NULL);
  struct callback callback = *(struct callback *)pointer;
  free (pointer);
  callback.function (callback.argument);
}

int
starpu_data_acquire_cb (starpu_data_handle_t handle,
                        enum starpu_data_access_mode mode,
                        void (*function) (void *), void *argument)
{
  struct callback *callback = malloc (sizeof *callback);
  if (!callback)
    abort ();
  *callback = (struct callback){ function, argument };
  __tsan_release (&handover);
  return NEXT (starpu_data_acquire_cb) (handle, mode, run_callback, callback);
}
