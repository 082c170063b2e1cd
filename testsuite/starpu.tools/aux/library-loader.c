/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Load, use and unload the library twice, knowing nothing of StarPU.  */

#include <dlfcn.h>
#include <stdio.h>

int
main (int argc, char **argv)
{
  for (int round = 0; round < 2; round++)
    {
      void *library = dlopen (argv[argc - 1], RTLD_NOW);
      if (!library)
        {
          puts (dlerror ());
          return 1;
        }
      int (*runs_on_worker) (void)
          = (int (*) (void))dlsym (library, "runs_on_worker");
      if (!runs_on_worker () || dlclose (library) != 0)
        return 1;
    }
  return 0;
}
