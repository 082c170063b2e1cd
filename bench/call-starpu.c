/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The cost of a hand-written starpu_task_insert.  */

#include "by-hand.h"
#include "call.h"

static starpu_data_handle_t handles[BUFFERS];

static void
step (void **buffers, void *values)
{
  long weight;
  starpu_codelet_unpack_args (values, &weight);
  accumulate (weight, vector_of (buffers[0]), vector_of (buffers[1]),
              vector_of (buffers[2]), vector_of (buffers[3]));
}

static struct starpu_codelet step_codelet
    = { .cpu_funcs = { step },
        .nbuffers = BUFFERS,
        .modes = { STARPU_R, STARPU_R, STARPU_R, STARPU_RW } };

static void
run_batch (void)
{
  for (long weight = 1; weight <= CALLS_PER_BATCH; weight++)
    must (starpu_task_insert (&step_codelet, STARPU_VALUE, &weight,
                              sizeof weight, STARPU_R, handles[0], STARPU_R,
                              handles[1], STARPU_R, handles[2], STARPU_RW,
                              handles[3], 0));
  must (starpu_task_wait_for_all ());
}

int
main (void)
{
  must (starpu_init (NULL));
  for (int i = 0; i < BUFFERS; i++)
    starpu_vector_data_register (&handles[i], STARPU_MAIN_RAM,
                                 (uintptr_t)&cells[i], 1, sizeof cells[i]);
  double microseconds = time_calls (run_batch);
  for (int i = 0; i < BUFFERS; i++)
    starpu_data_unregister (handles[i]);
  starpu_shutdown ();
  return report_calls (microseconds);
}
