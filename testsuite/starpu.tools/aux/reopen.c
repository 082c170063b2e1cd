/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Run the `main' of ./library.so, close that, and do both again.  */

#include <dlfcn.h>

int
main (void)
{
#pragma starpu initialize
  for (int i = 0; i < 2; i++)
    {
      void *library = dlopen ("./library.so", RTLD_NOW);
      if (!library || ((int (*) (void))dlsym (library, "main")) () != 0
          || dlclose (library) != 0)
        return 1;
    }
#pragma starpu shutdown
  return 0;
}
