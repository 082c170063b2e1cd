/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The C library sees the calls' results, and leaves their inputs alone.  */
/* { dg-c-only } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "late" } */

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

__attribute__ ((task)) static void
spell (int n, char text[n], char letter)
{
  memset (text, letter, n - 1);
  text[n - 1] = 0;
}

__attribute__ ((task)) static void
hash (int n, const char bytes[n], unsigned result[1])
{
  for (int i = 0; i < n; i++)
    *result = *result * 31 + bytes[i];
}

static unsigned seen;
static char text[64], other[64];

static void
say (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  vprintf (format, arguments);
  va_end (arguments);
}

static void
strings (void)
{
  spell (6, text, 'a');
  printf ("%d %-*s|%.2s %zu\n", 1, 8, text, text + 1, strlen (text));
  spell (4, text, 'b');
  hash (64, other, &seen);
  strcpy (other, text);
  spell (3, text, 'c');
  hash (64, other, &seen);
  puts (strcat (other, text));
  hash (64, other, &seen);
  sprintf (other + 2, "%d", 12345);
  spell (3, text, '7');
  hash (64, other, &seen);
  sscanf (text, "%1s%hhd", other, (signed char *)&other[9]);
  const char *volatile format = "%s\n";
  spell (9, text, 'd');
  printf (format, text);
  spell (5, text, 'v');
  say ("%g %d %s\n", 1.5, 2, text);
  int exponent = 0;
  hash (sizeof exponent, (char *)&exponent, &seen);
  printf ("%g\n", frexp (seen % 2 + 1000, &exponent));
}

/* A ring of buffers, and streams that keep the program's own memory.  */
static void
streams (void)
{
  FILE *file = tmpfile ();
  fputs ("aaaabbbbccccdddd", file);
  rewind (file);
  char ring[2][4];
  for (int k = 0; fread (ring[k % 2], 1, 4, file) == 4; k++)
    hash (4, ring[k % 2], &seen);
  fclose (file);

  file = fmemopen (text, 8, "r");
  spell (8, text, 'e');
  printf ("%c\n", fgetc (file));
  fclose (file);

  memset (other, 0, sizeof other);
  file = tmpfile ();
  setvbuf (file, other, _IOFBF, sizeof other);
  hash (64, other, &seen);
  fputs ("buffered", file);
  fclose (file);
}

static void
blocks (void)
{
  char *block = malloc (1 << 20);
  spell (1 << 20, block, 'f');
  block = realloc (block, 4 << 20);
  hash (1 << 20, block, &seen);
  free (block);
  block = mmap (NULL, 8192, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  hash (100, block + 5000, &seen);
  munmap (block, 8192);
}

static jmp_buf recovery;

__attribute__ ((noinline)) static void
jump_out (int n)
{
  char local[n];
  spell (n, local, 'g');
  hash (n, local, &seen);
  longjmp (recovery, 1);
}

int
main (void)
{
  strings ();
  streams ();
  blocks ();
  if (setjmp (recovery) == 0)
    jump_out (5000);
  printf ("%u\n", seen);
  return 0;
}
