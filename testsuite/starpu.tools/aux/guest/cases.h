/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A main function that runs the case which its argument names.  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TASK __attribute__ ((task))
#define CASE(name) { #name, name }

#define CASES(...)                                                             \
  int main (int argc, char **argv)                                             \
  {                                                                            \
    static const struct                                                        \
    {                                                                          \
      const char *name;                                                        \
      void (*run) (void);                                                      \
    } cases[] = { __VA_ARGS__ };                                               \
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)                  \
      if (argc == 2 && strcmp (argv[1], cases[i].name) == 0)                   \
        {                                                                      \
          cases[i].run ();                                                     \
          return 0;                                                            \
        }                                                                      \
    abort ();                                                                  \
  }
