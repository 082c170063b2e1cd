/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A task that reports through a function like printf has a bounded footprint,
   which includes the strings that it prints.  */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "late" } */

#include "../starpu.run/aux/check.h"

#include <stdarg.h>
#include <string.h>

static void
describe (char *text, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  vsnprintf (text, 32, format, arguments);
  va_end (arguments);
}

static void
complain_from_list (const char *format, va_list arguments)
{
  vfprintf (stderr, format, arguments);
}

static void
complain (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  complain_from_list (format, arguments);
  va_end (arguments);
}

__attribute__ ((task)) static void
label (char *text, const char *name, int number)
{
  if (number < 0)
    complain ("%s: bad number %d\n", name, number);
  describe (text, "%s-%d", name, number);
}

/* What it takes from its list is not followed, so it may be anywhere.  */
static void
clear_each (int count, ...)
{
  va_list arguments;
  va_start (arguments, count);
  while (count-- > 0)
    *va_arg (arguments, int *) = 0;
  va_end (arguments);
}

__attribute__ ((task)) static void
clear_pair (int a[1], int b[1])
{
  clear_each (2, a, b); /* { dg-warning "anywhere" "" { target c++ } } */
}

int
main (void)
{
  static char name[8], texts[2][32];
  strcpy (name, "first");
  label (texts[0], name, 1);
  name[1] = 'a';
  label (texts[1], name, 2);
  name[0] = 0;
  CHECK (strcmp (texts[1], "farst-2") == 0);
  CHECK (strcmp (texts[0], "first-1") == 0);

  static int a = 1, b = 2;
  clear_pair (&a, &b);
  CHECK (b == 0 && a == 0);
  return 0;
}
