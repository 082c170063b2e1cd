/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Memory that the program registers with StarPU is registered for its tasks too,
   and orders them against those that it gives StarPU itself.  */
/* { dg-no-oracle } */

#include "../starpu.run/aux/check.h"

#include <starpu.h>
#include <unistd.h>

__attribute__ ((task)) static void twice (int *v);

/* A hand-written implementation leaves nothing to infer.  */
__attribute__ ((task_implementation ("cpu", twice))) static void
twice_on_cpu (int *v)
{
  usleep (2000);
  *v *= 2;
}

static void
increment (void *buffers[], void *)
{
  usleep (2000);
  ++*(int *)STARPU_VECTOR_GET_PTR (buffers[0]);
}

int
main (void)
{
  static struct starpu_codelet codelet;
  codelet.cpu_funcs[0] = increment;
  codelet.nbuffers = 1;
  codelet.modes[0] = STARPU_RW;
#pragma starpu initialize
  for (int round = 0; round < 2; round++)
    {
      static int v;
      v = 1;
      starpu_data_handle_t handle;
      starpu_vector_data_register (&handle, STARPU_MAIN_RAM, (uintptr_t)&v, 1,
                                   sizeof v);
      for (int i = 0; i < 3; i++)
        {
          CHECK (starpu_task_insert (&codelet, STARPU_RW, handle, 0) == 0);
          twice (&v);
        }
      starpu_data_acquire (handle, STARPU_R);
      CHECK (v == 22);
      starpu_data_release (handle);
      twice (&v);
      starpu_data_unregister (handle);
      twice (&v);
      CHECK (v == 88);
    }
#pragma starpu shutdown
}
