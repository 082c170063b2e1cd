/* The runtime's network, on StarPU-MPI.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ranks/network.h"

#include "ranks/mpi/launcher.h"
#include "ranks/mpi/sharing.h"

#include <cstring>
#include <dlfcn.h>
#include <optional>
#include <starpu-gcc-abi.h>
#include <starpu_mpi.h>
#include <unistd.h>

namespace starpu_gcc
{

namespace
{

/* StarPU-MPI's thread polls while a transfer is pending, and would take half of
   a core that it shares with a worker.  */
void
yield_while_polling ()
{
  void *set = dlsym (RTLD_DEFAULT, "opal_progress_set_yield_when_idle");
  if (set && !getenv ("OMPI_MCA_mpi_yield_when_idle"))
    reinterpret_cast<bool (*) (bool)> (set) (true);
}

/* MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF.  */
void
watch_for_finalize ()
{
  int key;
  MPI_Comm_create_keyval (
      MPI_COMM_NULL_COPY_FN,
      [] (MPI_Comm, int, void *, void *) {
        network_goes_down ();
        return MPI_SUCCESS;
      },
      &key, nullptr);
  MPI_Comm_set_attr (MPI_COMM_SELF, key, nullptr);
}

bool
is_finalized ()
{
  int finalized;
  MPI_Finalized (&finalized);
  return finalized != 0;
}

/* The process id of this rank.  It tells the rank from a child that it forks,
   which must not abort the job.  */
pid_t rank_process;

/* Not every launcher ends a job when one of its ranks exits: Slurm's does not
   by default.  */
void
abort_job (int status)
{
  if (getpid () != rank_process || is_finalized ())
    return;
  let_launcher_read_output ();
  /* MPICH calls exit, and the handlers would wait for the other ranks.  */
  on_exit ([] (int code, void *) { _exit (code); }, nullptr);
  MPI_Abort (MPI_COMM_WORLD, status);
}

std::optional<int> abandoning_status;

/* This runs after the program's exit handlers and destructors, and before MPI's
   own.  */
__attribute__ ((destructor)) void
abort_if_abandoned ()
{
  if (abandoning_status && getpid () == rank_process && !is_finalized ())
    exit_at_once (*abandoning_status);
}

class mpi_network final : public network
{
public:
  job_place
  join (site where) override
  {
    if (is_finalized ())
      fatal (where, "'initialize distributed' comes after MPI_Finalize; move "
                    "it before that");
    if (m_job != MPI_COMM_NULL)
      return m_place;
    start_mpi (where);
    /* Our messages must not meet the program's own.  */
    MPI_Comm_dup (MPI_COMM_WORLD, &m_job);
    MPI_Comm_rank (m_job, &m_place.rank);
    MPI_Comm_size (m_job, &m_place.ranks);
    MPI_Comm_split_type (m_job, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                         &m_machine);
    m_cores = share_cores (m_machine);
    yield_while_polling ();
    watch_for_finalize ();
    return m_place;
  }

  worker_variables
  choose_workers (uint32_t devices, site where) override
  {
    if (m_place.ranks == 1)
      return {};
    return share_devices (m_machine, m_cores, devices, where);
  }

  void
  start (site where) override
  {
    if (int status = starpu_mpi_init_comm (nullptr, nullptr, 0, m_job))
      fatal (where, "StarPU-MPI failed to start: %s", strerror (-status));
  }

  void
  stop () override
  {
    starpu_mpi_shutdown ();
  }

  void
  leave () override
  {
    if (m_started_mpi && !is_finalized ())
      MPI_Finalize ();
  }

  void
  abandon (int status) override
  {
    abandoning_status = status;
  }

  void
  post (bool is_send, starpu_data_handle_t handle, int peer, int64_t tag,
        void (*done) (void *), void *argument) override
  {
    int status
        = (is_send ? starpu_mpi_isend_detached : starpu_mpi_irecv_detached) (
            handle, peer, tag, m_job, done, argument);
    STARPU_CHECK_RETURN_VALUE (status, "posting a transfer");
  }

private:
  void
  start_mpi (site where)
  {
    int initialized;
    MPI_Initialized (&initialized);
    m_started_mpi = !initialized;
    int level;
    if (m_started_mpi)
      MPI_Init_thread (nullptr, nullptr, MPI_THREAD_MULTIPLE, &level);
    MPI_Query_thread (&level);
    int ranks;
    MPI_Comm_size (MPI_COMM_WORLD, &ranks);
    if (ranks == 1)
      return check_launched_alone (where);
    rank_process = getpid ();
    end_other_processes = abort_job;
    if (level < MPI_THREAD_SERIALIZED)
      fatal (where, "'initialize distributed' needs MPI on a second thread, "
                    "which it was not started for; start it with "
                    "MPI_Init_thread and MPI_THREAD_MULTIPLE");
  }

  MPI_Comm m_job = MPI_COMM_NULL;
  /* The ranks that share this one's machine.  */
  MPI_Comm m_machine = MPI_COMM_NULL;
  job_place m_place;
  int m_cores = 0;
  bool m_started_mpi = false;
};

}

}

void
starpu_gcc_distributed_needs_option_mpi (const char *file, int line)
{
  static auto &means = *new starpu_gcc::mpi_network;
  starpu_gcc::initialize_distributed (means, { file, line });
}
