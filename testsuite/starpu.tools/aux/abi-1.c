/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the plugin made of a task with two implementations under version 1 of
   the ABI, spelt out, as such objects must run for ever.  This must not include
   today's header.  */

#include <starpu.h>
#include <stdint.h>
#include <string.h>

struct parameter
{
  const char *name;
  int kind, mode;
  size_t offset, size, pointer_offset, element_size, element_alignment;
  int reduction_operator, reduction_number;
  void *move, *destroy;
};

struct implementation
{
  const char *key;
  int target;
  void (*thunk) (void *buffers[], void *argument);
  void (*invoke) (void *arguments);
  const void *generated;
  struct task *task;
  /* Not version 1's: whatever follows, which a runtime must not read.  */
  char beyond[64];
};

struct task
{
  const char *name, *file;
  int line;
  void (*wrapper) (void);
  struct starpu_codelet *codelet;
  size_t arguments_size, arguments_alignment, parameter_count;
  const struct parameter *const *parameters;
  size_t implementation_count;
  const struct implementation *const *implementations;
  struct unit *unit;
  void *state;
};

struct unit
{
  int abi_version, starpu_major, starpu_minor;
  size_t codelet_size, task_count;
  struct task *const *tasks;
};

struct insertion
{
  struct starpu_data_descr *handles;
  int handle_count, priority;
  unsigned long long where;
  void *argument;
  size_t argument_size;
  void (*callback) (void *argument);
};

void starpu_gcc_add_unit (struct unit *);
void starpu_gcc_remove_unit (struct unit *);
struct insertion *starpu_gcc_call_begin (struct task *, void *,
                                         const int64_t *);
void starpu_gcc_call_end (struct insertion *, int);
void starpu_gcc_execute (const struct implementation *, void *[], void *);
void starpu_gcc_wait (const char *, int);

struct arguments
{
  int amount;
  int *cell;
};

static struct task task;
static struct implementation first, second;

static void
invoke (void *packed)
{
  struct arguments *arguments = packed;
  *arguments->cell += arguments->amount;
}

static void
first_thunk (void *buffers[], void *argument)
{
  starpu_gcc_execute (&first, buffers, argument);
}

static void
second_thunk (void *buffers[], void *argument)
{
  starpu_gcc_execute (&second, buffers, argument);
}

static struct starpu_codelet codelet
    = { .cpu_funcs = { first_thunk, second_thunk },
        .nbuffers = STARPU_VARIABLE_NBUFFERS,
        .name = "add" };

static void
add (int amount, int *cell)
{
  struct arguments arguments = { amount, cell };
  int64_t sizes[] = { INT64_MIN, sizeof *cell };
  struct insertion *call = starpu_gcc_call_begin (&task, &arguments, sizes);
  if (call)
    starpu_gcc_call_end (
        call,
        starpu_task_insert (
            &codelet, STARPU_DATA_MODE_ARRAY, call->handles, call->handle_count,
            STARPU_CL_ARGS_NFREE, call->argument, call->argument_size,
            STARPU_PRIORITY, call->priority, STARPU_EXECUTE_WHERE, call->where,
            STARPU_CALLBACK_WITH_ARG_NFREE, call->callback, call->argument, 0));
}

static const struct parameter amount
    = { "amount", 0, 0, 0, sizeof (int), 0, 1, 1, 0, 0, NULL, NULL };
static const struct parameter cell = { "cell",
                                       1,
                                       1,
                                       offsetof (struct arguments, cell),
                                       sizeof (int *),
                                       0,
                                       sizeof (int),
                                       sizeof (int),
                                       0,
                                       0,
                                       NULL,
                                       NULL };
static const struct parameter *const parameters[] = { &amount, &cell };
static struct implementation first
    = { "first", 0, first_thunk, invoke, NULL, &task, "" };
static struct implementation second
    = { "second", 0, second_thunk, invoke, NULL, &task, "" };
static const struct implementation *const implementations[]
    = { &first, &second };
static struct task *const tasks[] = { &task };
static struct unit unit = {
  1, STARPU_MAJOR_VERSION, STARPU_MINOR_VERSION, sizeof codelet, 1, tasks
};
static struct task task = { "add",
                            __FILE__,
                            __LINE__,
                            (void (*) (void))add,
                            &codelet,
                            sizeof (struct arguments),
                            _Alignof(struct arguments),
                            2,
                            parameters,
                            2,
                            implementations,
                            &unit,
                            NULL };

int
main (void)
{
  static int total;
  memset (first.beyond, 0x55, sizeof first.beyond);
  memset (second.beyond, 0x55, sizeof second.beyond);
  starpu_gcc_add_unit (&unit);
  for (int i = 1; i <= 1000; i++)
    add (i, &total);
  starpu_gcc_wait (__FILE__, __LINE__);
  starpu_gcc_remove_unit (&unit);
  return total != 500500;
}
