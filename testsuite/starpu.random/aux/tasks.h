/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tasks of the random programs.  Each reads two buffers, A and B, and
   writes two, Y and Z; they differ in the modes of those.  */

#include "../../starpu.run/aux/check.h"
#include "operate.cl"

#include <stdbool.h>

typedef unsigned char byte;

#define PARAMETERS(y_mode, z_mode)                                             \
  unsigned salt, int y_effect, int z_effect, int na, const byte a[na], int nb, \
      const byte b[nb], int ny, y_mode byte y[ny], int nz, z_mode byte z[nz]
#define ARGUMENTS salt, y_effect, z_effect, na, a, nb, b, ny, y, nz, z

typedef void operation (PARAMETERS (, ));

/* Some tasks are slow, so that others find them pending.  */
static void
operate_on_cpu (PARAMETERS (, ))
{
  if (salt % 16 == 0)
    usleep (100);
  operate (ARGUMENTS);
}

#define PRAGMA(...) _Pragma (#__VA_ARGS__)

#ifdef STARPU_USE_OPENCL
#define ON_OPENCL(name)                                                        \
  static void name##_opencl (PARAMETERS (, ))                                  \
      __attribute__ ((task_implementation ("opencl", name)));                  \
  PRAGMA (starpu opencl name##_opencl "operate.cl" "operate" 1)
#else
#define ON_OPENCL(name)
#endif

#ifdef STARPU_USE_CUDA
#include "../../cuda-double/cuda-double.h"
#include <starpu.h>

struct queued_operation
{
  unsigned salt;
  int y_effect, z_effect, na;
  const byte *a;
  int nb;
  const byte *b;
  int ny;
  byte *y;
  int nz;
  byte *z;
};

static void
run_queued_operation (void *data)
{
  struct queued_operation *q = data;
  operate (q->salt, q->y_effect, q->z_effect, q->na, q->a, q->nb, q->b, q->ny,
           q->y, q->nz, q->z);
  free (q);
}

static void
operate_on_cuda (PARAMETERS (, ))
{
  const struct cuda_double *cuda = find_cuda_double ();
  struct queued_operation *queued = malloc (sizeof *queued);
  CHECK (cuda && queued);
  *queued = (struct queued_operation){ ARGUMENTS };
  CHECK (cuda->queue_kernel (starpu_cuda_get_local_stream (),
                             run_queued_operation, queued)
         == cudaSuccess);
}

#define ON_CUDA(name)                                                          \
  __attribute__ ((task_implementation ("cuda", name))) static void             \
      name##_cuda (PARAMETERS (, ))                                            \
  {                                                                            \
    operate_on_cuda (ARGUMENTS);                                               \
  }
#else
#define ON_CUDA(name)
#endif

#define TASK(name, y_mode, z_mode)                                             \
  __attribute__ ((task)) static void name (PARAMETERS (y_mode, z_mode))        \
  {                                                                            \
    operate_on_cpu (ARGUMENTS);                                                \
  }                                                                            \
  ON_OPENCL (name)                                                             \
  ON_CUDA (name)

/* A reduction gets private copies only if its body can be seen to accumulate,
   so these bodies have their effects as constants.  */
#define REDUCING_TASK(name, y_mode, z_mode, y_constant, z_constant)            \
  __attribute__ ((task)) static void name (PARAMETERS (y_mode, z_mode))        \
  {                                                                            \
    CHECK (y_effect == y_constant && z_effect == z_constant);                  \
    operate_on_cpu (salt, y_constant, z_constant, na, a, nb, b, ny, y, nz, z); \
  }                                                                            \
  ON_OPENCL (name)                                                             \
  ON_CUDA (name)

#define OUTPUT __attribute__ ((output))
#define COMMUTE __attribute__ ((commute))
#define REDUCTION(operator) __attribute__ ((reduction (operator)))

TASK (update_update, , )
TASK (output_update, OUTPUT, )
TASK (output_output, OUTPUT, OUTPUT)
TASK (commute_output, COMMUTE, OUTPUT)
TASK (commute_commute, COMMUTE, COMMUTE)
REDUCING_TASK (sum_update, REDUCTION ("+"), , ADD, UPDATE)
REDUCING_TASK (max_xor, REDUCTION ("max"), REDUCTION ("^"), MAXIMIZE, TOGGLE)

__attribute__ ((task)) static void
nested (PARAMETERS (, ))
{
  update_update (ARGUMENTS);
#pragma starpu wait
}

static const struct task_kind
{
  const char *name;
  operation *submit;
  enum effect y_effect, z_effect;
  bool reduces;
  bool cpu_only;
} task_kinds[] = {
  { "update_update", update_update, UPDATE, UPDATE, false, false },
  { "output_update", output_update, OVERWRITE, UPDATE, false, false },
  { "output_output", output_output, OVERWRITE, OVERWRITE, false, false },
  { "commute_output", commute_output, ADD, OVERWRITE, false, false },
  { "commute_commute", commute_commute, ADD, ADD, false, false },
  { "sum_update", sum_update, ADD, UPDATE, true, false },
  { "max_xor", max_xor, MAXIMIZE, TOGGLE, true, false },
  { "nested", nested, UPDATE, UPDATE, false, true },
};

enum target
{
  ANYWHERE,
  ON_THE_CPU,
  ON_OPENCL_DEVICE,
  ON_CUDA_DEVICE,
  TARGET_COUNT
};

static const char *const target_names[] = { "any", "cpu", "opencl", "cuda" };

static void
submit (const struct task_kind *kind, enum target target, int priority,
        PARAMETERS (, ))
{
  switch (target)
    {
    case ON_THE_CPU:
#pragma starpu task priority(priority) target("cpu")
      kind->submit (ARGUMENTS);
      break;
    case ON_OPENCL_DEVICE:
#pragma starpu task priority(priority) target("opencl")
      kind->submit (ARGUMENTS);
      break;
    case ON_CUDA_DEVICE:
#pragma starpu task priority(priority) target("cuda")
      kind->submit (ARGUMENTS);
      break;
    default:
      kind->submit (ARGUMENTS);
    }
}
