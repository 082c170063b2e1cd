/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Globals, thread-locals, streams and `rand' keep the sequential order.  */
/* { dg-options "-fplugin-arg-starpu-no-warn=serialised" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "late" } */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TASK __attribute__ ((task)) static void

static int scale = 1, total, hits, table[64];
static __thread int own_scale = 1, own_total;

TASK scaled (int *x) { *x = scale * own_scale; }
TASK add (int k) { total = total * 3 + k; own_total += k; }
TASK part (int lo, int hi) { for (int i = lo; i < hi; i++) table[i] = i * scale; }
TASK hit (void) { __atomic_fetch_add (&hits, 1, __ATOMIC_RELAXED); }
TASK draw (int *x) { *x = rand () % 1000; }
TASK show (const char *name, const int *x) { printf ("%s %d\n", name, *x); }
TASK save (FILE *to, int k) { fprintf (to, "%d,", k); }
TASK send (int descriptor, char c) { if (write (descriptor, &c, 1) != 1) abort (); }
TASK count (int *x) { static int calls; *x = ++calls; }
TASK release (char *block, int *length) { *length = strlen (block); free (block); }

int
main (void)
{
  int x[8];
  for (int i = 0; i < 4; i++)
    {
      scale = i + 2;
      own_scale = 10 * i + 1;
      scaled (&x[i]);
      add (i);
      part (16 * i, 16 * i + 16);
      hit ();
    }
  printf ("%d %d %d %d %d %d\n", x[3], x[0], total, own_total, table[20], hits);

  srand (7);
  draw (&x[0]);
  x[1] = rand () % 1000;
  draw (&x[2]);
  draw (&x[3]);
  char name[8] = "first";
  for (int i = 3; i >= 0; i--)
    {
      show (name, &x[i]);
      strcpy (name, "next");
      puts ("host");
    }

  char text[32] = "";
  FILE *file = fopen ("saved.txt", "w");
  for (int i = 0; i < 4; i++)
    save (file, i);
  fclose (file);
  file = fopen ("saved.txt", "r");
  puts (fgets (text, sizeof text, file));
  fclose (file);

  int ends[2];
  if (pipe (ends) != 0)
    abort ();
  send (ends[1], 'a');
  send (ends[1], 'b');
  close (ends[1]);
  printf ("%d %.2s\n", (int)read (ends[0], text, 8), text);

  count (&x[0]);
  count (&x[1]);
  release (strdup ("four"), &x[2]);
  printf ("%d %d %d\n", x[1], x[0], x[2]);
}
