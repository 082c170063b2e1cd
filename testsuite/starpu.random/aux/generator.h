/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Draw a program from a seed, a statement at a time, and run each statement
   both for real and on a sequential model.  After each, every byte that the
   host is allowed to read must equal the model's.  Nothing that is drawn
   depends on timing or on addresses.  */

#include "tasks.h"

#include <stdint.h>
#include <string.h>

#include <starpu-gcc.h>

enum
{
  MEMORY_SIZE = 96,
  MAX_REGISTRATIONS = 4,
  /* Enough calls in a row for the runtime to join segments.  */
  LONG_RUN = 36
};

struct slice
{
  int begin;
  int size;
};

struct registration
{
  struct slice slice;
  int acquires;
  bool read_only;
};

/* What the programs of all threads have in common.  */
struct environment
{
  /* MEMORY_SIZE bytes in a page that cannot be written.  */
  const byte *constants;
  enum target targets[TARGET_COUNT];
  int target_count;
  bool verbose;
};

struct program
{
  const struct environment *environment;
  unsigned long seed;
  uint64_t random_state;

  /* Slices begin and end at multiples of this: the larger, the more often two
     are equal or adjacent.  */
  int grain;

  byte *memory;
  byte model[MEMORY_SIZE];

  /* Whether a task that has not been waited for uses, or writes, a byte.  */
  bool used[MEMORY_SIZE];
  bool written[MEMORY_SIZE];

  /* Those of size 0 are vacant.  */
  struct registration registrations[MAX_REGISTRATIONS];

  /* Whether a task waits for a `release', so that the host must not wait.  */
  bool blocked;
};

#define TRACE(p, format, ...)                                                  \
  ((p)->environment->verbose                                                   \
       ? fprintf (stderr, "%lu: " format "\n", (p)->seed, ##__VA_ARGS__)       \
       : 0)

#define FOR_EACH_BYTE(i, slice)                                                \
  for (int i = (slice).begin; i < end_of (slice); i++)

#define FOR_EACH_REGISTRATION(r, p)                                            \
  for (struct registration *r = (p)->registrations;                            \
       r < (p)->registrations + MAX_REGISTRATIONS; r++)

static const struct slice everything = { 0, MEMORY_SIZE };

static int
end_of (struct slice slice)
{
  return slice.begin + slice.size;
}

static bool
overlap (struct slice a, struct slice b)
{
  return a.size && b.size && a.begin < end_of (b) && b.begin < end_of (a);
}

/* A number below LIMIT, from a linear congruential generator.  */
static int
draw (struct program *p, int limit)
{
  p->random_state = p->random_state * 6364136223846793005u + 1;
  return mix (p->random_state >> 32, 0) % limit;
}

static struct slice
draw_slice (struct program *p)
{
  int grains = MEMORY_SIZE / p->grain;
  int longest = draw (p, 4) == 0 ? grains : (grains + 5) / 6;
  int size = 1 + draw (p, longest);
  return (struct slice){ draw (p, grains - size + 1) * p->grain,
                         size * p->grain };
}

static struct registration *
registration_over (struct program *p, struct slice slice)
{
  FOR_EACH_REGISTRATION (r, p)
    if (overlap (r->slice, slice))
      return r;
  return NULL;
}

static struct registration *
registration_at (struct program *p, int index)
{
  return registration_over (p, (struct slice){ index, 1 });
}

static struct registration *
draw_registration (struct program *p)
{
  return &p->registrations[draw (p, MAX_REGISTRATIONS)];
}

static bool
host_may_read (struct program *p, int index)
{
  struct registration *r = registration_at (p, index);
  return !p->written[index] && (!r || r->acquires);
}

static bool
host_may_write (struct program *p, int index)
{
  struct registration *r = registration_at (p, index);
  return !p->used[index] && (!r || (r->acquires && !r->read_only));
}

static void
note_wait (struct program *p, struct slice slice)
{
  FOR_EACH_BYTE (i, slice)
    p->used[i] = p->written[i] = false;
}

static void
note_use (struct program *p, struct slice slice, bool writes)
{
  FOR_EACH_BYTE (i, slice)
    {
      p->used[i] = true;
      p->written[i] |= writes;
    }
  FOR_EACH_REGISTRATION (r, p)
    if (r->acquires && overlap (r->slice, slice) && (writes || !r->read_only))
      p->blocked = true;
}

static void
compare_with_model (struct program *p)
{
  FOR_EACH_BYTE (i, everything)
    if (host_may_read (p, i) && p->memory[i] != p->model[i])
      {
        fprintf (stderr, "seed %lu: byte %d is %d, and should be %d\n", p->seed,
                 i, p->memory[i], p->model[i]);
        _exit (EXIT_FAILURE);
      }
}

static void
write_on_host (struct program *p, struct slice slice)
{
  TRACE (p, "the host writes what it may of %d+%d", slice.begin, slice.size);
  FOR_EACH_BYTE (i, slice)
    if (host_may_write (p, i))
      p->memory[i] = p->model[i] = draw (p, 256);
}

/* Calls.  */

enum
{
  A,
  B,
  Y,
  Z,
  BUFFER_COUNT
};

/* Draw BUFFERS[INDEX], after those before it.  */
static struct slice
draw_buffer (struct program *p, const struct slice *buffers, int index)
{
  struct slice slice = draw_slice (p);
  struct registration *whole = draw_registration (p);
  int shape = draw (p, 16);
  if (shape < (index == B || index == Z ? 9 : 2))
    slice.size = 0;
  else if (shape == 15 && index > 0)
    slice = buffers[draw (p, index)];
  else if (shape >= 13 && whole->slice.size)
    slice = whole->slice;

  struct registration *r = registration_at (p, slice.begin);
  if (r && end_of (slice) > end_of (r->slice))
    slice.size = end_of (r->slice) - slice.begin;
  return slice;
}

/* Empty the buffers that overlap the reduction BUFFERS[INDEX].  */
static void
isolate (struct slice *buffers, int index)
{
  for (int i = 0; i < BUFFER_COUNT; i++)
    if (i != index && overlap (buffers[i], buffers[index]))
      buffers[i].size = 0;
}

/* Empty buffers at even places are null.  */
static byte *
address_of (byte *base, struct slice slice)
{
  return slice.size == 0 && slice.begin % 2 == 0 ? NULL : base + slice.begin;
}

static void
call_task (struct program *p, int repetitions)
{
  const struct environment *environment = p->environment;
  const struct task_kind *kind
      = &task_kinds[draw (p, sizeof task_kinds / sizeof *task_kinds)];
  struct slice s[BUFFER_COUNT];
  for (int i = 0; i < BUFFER_COUNT; i++)
    s[i] = draw_buffer (p, s, i);
  if (kind->reduces)
    isolate (s, Y);
  if (kind->z_effect == TOGGLE)
    isolate (s, Z);

  bool constant_b = draw (p, 4) == 0;
  const byte *b = constant_b ? environment->constants : p->memory;
  const byte *model_b = constant_b ? environment->constants : p->model;
  note_use (p, s[A], false);
  if (!constant_b)
    note_use (p, s[B], false);
  note_use (p, s[Y], true);
  note_use (p, s[Z], true);

  while (repetitions-- > 0)
    {
      unsigned salt = draw (p, 1 << 30);
      int priority = draw (p, 21) - 10;
      /* The same draws are made whatever the targets are.  */
      enum target target
          = environment->targets[draw (p, 12) % environment->target_count];
      if (kind->cpu_only)
        target = ANYWHERE;
      TRACE (p, "%s (%d+%d, %s%d+%d, %d+%d, %d+%d) on %s", kind->name,
             s[A].begin, s[A].size, constant_b ? "constants " : "", s[B].begin,
             s[B].size, s[Y].begin, s[Y].size, s[Z].begin, s[Z].size,
             target_names[target]);
      submit (kind, target, priority, salt, kind->y_effect, kind->z_effect,
              s[A].size, address_of (p->memory, s[A]), s[B].size,
              b + s[B].begin, s[Y].size, address_of (p->memory, s[Y]),
              s[Z].size, address_of (p->memory, s[Z]));
      operate (salt, kind->y_effect, kind->z_effect, s[A].size,
               p->model + s[A].begin, s[B].size, model_b + s[B].begin,
               s[Y].size, p->model + s[Y].begin, s[Z].size,
               p->model + s[Z].begin);
    }
}

/* Pragmas.  Each does nothing where it would be a misuse.  */

static void
wait_for_all (struct program *p)
{
  if (p->blocked)
    return;
  TRACE (p, "wait");
#pragma starpu wait
  note_wait (p, everything);
}

static void
wait_for_slice (struct program *p, struct slice slice)
{
  if (p->blocked)
    return;
  TRACE (p, "wait %d+%d", slice.begin, slice.size);
#pragma starpu wait p->memory + slice.begin, slice.size
  note_wait (p, slice);
}

static void
wait_for_pointer (struct program *p, int index)
{
  if (p->blocked)
    return;
  TRACE (p, "wait %d", index);
  byte *pointer = p->memory + index;
#pragma starpu wait pointer
  struct registration *r = registration_at (p, index);
  note_wait (p, r ? r->slice : everything);
}

static void
register_slice (struct program *p, struct registration *r, struct slice slice)
{
  if (r->slice.size || registration_over (p, slice))
    return;
  TRACE (p, "register %d+%d", slice.begin, slice.size);
  if (starpu_gcc_ranks () > 1 && draw (p, 2))
    {
      int rank = draw (p, starpu_gcc_ranks ());
      TRACE (p, "  with owner (%d)", rank);
#pragma starpu register p->memory + slice.begin, slice.size, owner(rank)
    }
  else
    {
#pragma starpu register p->memory + slice.begin, slice.size
    }
  r->slice = slice;
}

static void
unregister (struct program *p, struct registration *r, bool discard)
{
  struct slice slice = r->slice;
  if (!slice.size || r->acquires || p->blocked)
    return;
  TRACE (p, "unregister %d%s", slice.begin, discard ? ", discard" : "");
  r->slice.size = 0;
  note_wait (p, slice);
  if (discard)
    {
#pragma starpu unregister p->memory + slice.begin, discard
      write_on_host (p, slice);
    }
  else
    {
#pragma starpu unregister p->memory + slice.begin
    }
}

static void
acquire (struct program *p, struct registration *r, bool read_only)
{
  if (!r->slice.size || p->blocked
      || (r->acquires && !(r->read_only && read_only)))
    return;
  TRACE (p, "acquire %d%s", r->slice.begin, read_only ? ", read" : "");
  if (read_only)
    {
#pragma starpu acquire p->memory + r->slice.begin, read
      FOR_EACH_BYTE (i, r->slice)
        p->written[i] = false;
    }
  else
    {
#pragma starpu acquire p->memory + r->slice.begin
      note_wait (p, r->slice);
      write_on_host (p, r->slice.size % 2 ? r->slice : draw_slice (p));
    }
  r->acquires++;
  r->read_only = read_only;
}

static void
release (struct program *p, struct registration *r)
{
  if (!r->acquires)
    return;
  TRACE (p, "release %d", r->slice.begin);
#pragma starpu release p->memory + r->slice.begin
  r->acquires--;
}

static void
release_all (struct program *p)
{
  FOR_EACH_REGISTRATION (r, p)
    while (r->acquires)
      release (p, r);
  p->blocked = false;
}

/* From then on the runtime cannot cut the registration.  */
static void
take_handle (struct program *p, struct registration *r)
{
  if (!r->slice.size || r->acquires || p->blocked || starpu_gcc_ranks () > 1)
    return;
  TRACE (p, "starpu_gcc_handle (%d)", r->slice.begin);
#ifdef STARPU_GCC_PLUGIN
  CHECK (starpu_gcc_handle (p->memory + r->slice.begin));
#endif
}

/* Programs.  */

static void
run_statement (struct program *p)
{
  struct slice slice = draw_slice (p);
  struct registration *r = draw_registration (p);
  bool flag = draw (p, 2);
  switch (draw (p, 100))
    {
    case 0:
      return call_task (p, LONG_RUN);
    case 1:
      return take_handle (p, r);
    case 2:
      return wait_for_all (p);
    case 3 ... 4:
      return wait_for_pointer (p, slice.begin);
    case 5 ... 9:
      return wait_for_slice (p, slice);
    case 10 ... 19:
      return register_slice (p, r, slice);
    case 20 ... 23:
      return unregister (p, r, flag);
    case 24 ... 33:
      return acquire (p, r, flag);
    case 34 ... 37:
      return release (p, r);
    case 38 ... 43:
      return release_all (p);
    case 44 ... 49:
      return write_on_host (p, slice);
    default:
      return call_task (p, 1);
    }
}

static void
run_program (const struct environment *environment, unsigned long seed)
{
  static const int grains[] = { 1, 1, 3, 8, 16 };
  struct program program = {
    .environment = environment,
    .seed = seed,
    .random_state = seed * 0x9e3779b97f4a7c15u,
    .memory = malloc (MEMORY_SIZE),
  };
  struct program *p = &program;
  CHECK (p->memory);
  p->grain = grains[draw (p, sizeof grains / sizeof *grains)];
  write_on_host (p, everything);
  for (int count = draw (p, 3); count > 0; count--)
    register_slice (p, &p->registrations[count], draw_slice (p));

  for (int count = 5 + draw (p, 56); count > 0; count--)
    {
      run_statement (p);
      compare_with_model (p);
    }

  release_all (p);
  FOR_EACH_REGISTRATION (r, p)
    unregister (p, r, false);
  if (draw (p, 2))
    wait_for_all (p);
  else
    wait_for_slice (p, everything);
  compare_with_model (p);
  free (p->memory);
}
