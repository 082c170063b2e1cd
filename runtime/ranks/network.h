/* What libstarpu-gcc-mpi does for the runtime, which links no MPI itself.
   SPDX-License-Identifier: LGPL-2.1-or-later

   The two libraries are built and installed together, so this is no
   stable interface.  */

#ifndef STARPU_GCC_RUNTIME_NETWORK_H
#define STARPU_GCC_RUNTIME_NETWORK_H

#include "base/error.h"

#include <cstdint>
#include <map>
#include <starpu.h>
#include <string>

namespace starpu_gcc
{

/* Defaults for StarPU's variables, which give a rank its workers.  */
using worker_variables = std::map<std::string, std::string>;

struct job_place
{
  int rank = 0;
  int ranks = 1;
  worker_variables variables;
};

class network
{
public:
  /* Start MPI unless it runs, for WHERE.  StarPU may not have started.  */
  virtual job_place join (site where) = 0;

  /* Divide each machine's devices among its ranks.  This one has a use for the
     kinds in the mask DEVICES.  All ranks call this together.  */
  virtual worker_variables choose_workers (uint32_t devices, site where) = 0;

  /* StarPU-MPI runs between these two.  */
  virtual void start (site where) = 0;
  virtual void stop () = 0;

  /* At exit: finalise MPI, if we started it.  */
  virtual void leave () = 0;

  /* The process is exiting with STATUS, and cannot wait for the other ranks.
     End them, once the program's exit handlers have run.  */
  virtual void abandon (int status) = 0;

  /* Queue a transfer behind HANDLE's tasks.  DONE is called with ARGUMENT, on
     any thread, once it has let go of the handle.  */
  virtual void post (bool is_send, starpu_data_handle_t handle, int peer,
                     int64_t tag, void (*done) (void *), void *argument)
      = 0;

protected:
  ~network () = default;
};

#pragma GCC visibility push(default)

/* Carry out `initialize distributed' at WHERE, over MEANS.  */
void initialize_distributed (network &means, site where);

/* The program is finalising MPI.  */
void network_goes_down ();

#pragma GCC visibility pop

}

#endif
