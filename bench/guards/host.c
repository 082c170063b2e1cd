/* Ordinary host code in C, which calls no task.  Usage: host WORKLOAD
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum
{
  COUNT = 100000,
  ORDER = 150
};

static unsigned
next_random (unsigned *state)
{
  *state = *state * 1664525 + 1013904223;
  return *state >> 8;
}

static unsigned *
random_numbers (void)
{
  unsigned state = 1;
  unsigned *all = malloc (COUNT * sizeof *all);
  for (int i = 0; i < COUNT; i++)
    all[i] = next_random (&state);
  return all;
}

static void
merge_sort (unsigned *x, unsigned *spare, int n)
{
  if (n < 2)
    return;
  int half = n / 2;
  merge_sort (x, spare, half);
  merge_sort (x + half, spare, n - half);
  for (int i = 0, left = 0, right = half; i < n; i++)
    spare[i] = right == n || (left < half && x[left] <= x[right]) ? x[left++]
                                                                  : x[right++];
  memcpy (x, spare, n * sizeof *x);
}

static unsigned
sorting (unsigned *x)
{
  unsigned *spare = malloc (COUNT * sizeof *spare);
  merge_sort (x, spare, COUNT);
  free (spare);
  return x[COUNT / 2];
}

struct tree
{
  struct tree *children[2];
  unsigned key;
};

static struct tree *
insert (struct tree *root, unsigned key)
{
  if (!root)
    {
      root = calloc (1, sizeof *root);
      root->key = key;
    }
  else if (key != root->key)
    root->children[key > root->key]
        = insert (root->children[key > root->key], key);
  return root;
}

static unsigned
consume (struct tree *root)
{
  if (!root)
    return 0;
  unsigned sum = root->key + 3 * consume (root->children[0])
                 + consume (root->children[1]);
  free (root);
  return sum;
}

static unsigned
trees (unsigned *x)
{
  struct tree *root = NULL;
  for (int i = 0; i < COUNT; i++)
    root = insert (root, x[i]);
  return consume (root);
}

static unsigned
hashing (unsigned *x)
{
  enum
  {
    SLOTS = 1 << 18
  };
  unsigned *table = calloc (SLOTS, sizeof *table);
  unsigned probes = 0;
  for (int round = 0; round < 20; round++)
    for (int i = 0; i < COUNT; i++)
      {
        unsigned slot = x[i] % SLOTS;
        for (; table[slot] != 0 && table[slot] != x[i]; probes++)
          slot = (slot + 1) % SLOTS;
        table[slot] = x[i];
      }
  free (table);
  return probes;
}

static unsigned
matrices (unsigned *x)
{
  double (*a)[ORDER] = calloc (2 * ORDER, sizeof *a);
  double (*square)[ORDER] = a + ORDER;
  for (int i = 0; i < ORDER * ORDER; i++)
    a[i / ORDER][i % ORDER] = x[i] % 8;
  for (int round = 0; round < 3; round++)
    for (int i = 0; i < ORDER; i++)
      for (int k = 0; k < ORDER; k++)
        for (int j = 0; j < ORDER; j++)
          square[i][j] += a[i][k] * a[k][j];
  unsigned corner = (unsigned)square[ORDER - 1][0];
  free (a);
  return corner;
}

/* An interpreter, whose operations are called through pointers.  */

struct machine
{
  unsigned *registers;
  const unsigned *next;
};

static void
add (struct machine *state)
{
  state->registers[*state->next % 8]
      += state->registers[*state->next / 8 % 8] + 1;
}

static void
rotate (struct machine *state)
{
  unsigned *place = &state->registers[*state->next % 8];
  *place = *place << 5 | *place >> 27;
}

static unsigned
interpreting (unsigned *x)
{
  static void (*const operations[]) (struct machine *) = { add, rotate };
  unsigned registers[8] = { 0 };
  struct machine state = { registers, x };
  for (int round = 0; round < 20; round++)
    for (state.next = x; state.next < x + COUNT; state.next++)
      operations[*state.next / 64 % 2](&state);
  return registers[0];
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    unsigned (*run) (unsigned *);
  } workloads[] = { { "sorting", sorting },
                    { "trees", trees },
                    { "hashing", hashing },
                    { "matrices", matrices },
                    { "interpreting", interpreting } };
  unsigned *numbers = random_numbers ();
  for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
    if (argc == 2 && strcmp (argv[1], workloads[i].name) == 0)
      printf ("%u\n", workloads[i].run (numbers));
  free (numbers);
  return 0;
}
