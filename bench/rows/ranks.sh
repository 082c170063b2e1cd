#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

echo "Several ranks on this machine, over shared memory"
if [ -z "${BENCH_MPIRUN:-}" ]; then
  echo "  not measured: this needs a build tree with MPI, and mpirun"
  return
fi

# on_ranks COUNT BINDING PROGRAM ARGUMENT...: each rank has one worker.  The
# runtime would choose these two variables' effects itself; the peer would not.
on_ranks ()
{
  OMPI_MCA_mpi_yield_when_idle=1 STARPU_WORKERS_NOBIND=1 on_cpus 1 \
    "$(dirname "${BASH_SOURCE[0]}")/../../build-aux/local-mpirun" \
    "$BENCH_MPIRUN" --bind-to "$2" -n "$1" "$BENCH_PROGRAMS/$3" "${@:4}" </dev/null
}

# example_on COUNT NAME ARGUMENT...: all of a rank's threads share one core.  If
# each rank prints a time, the longest counts.
example_on ()
{
  on_ranks "$1" core "examples/distributed-$2/distributed-$2" "${@:3}" \
    | sort -gr
}

cholesky_on_1_rank () { example_on 1 cholesky 6144; }
cholesky_on_2_ranks () { example_on 2 cholesky 6144; }
starpu_mpi_task_insert () { on_ranks 2 core bench/ranks-starpu 6144; }
stencil_on_1_rank () { example_on 1 stencil 300000 8 200; }
stencil_on_2_ranks () { example_on 2 stencil 300000 8 200; }
call_on_another_rank () { on_ranks 2 core bench/ranks-bystander; }

echo "Cholesky of order 6144, with one core a rank"
race s cholesky_on_2_ranks starpu_mpi_task_insert cholesky_on_1_rank
target "speed against one rank" cholesky_on_1_rank cholesky_on_2_ranks \
  "at least" 1.6
target "speed against hand-written" starpu_mpi_task_insert cholesky_on_2_ranks \
  "at least" 0.95

echo "A halo stencil in 8 blocks of 300000 cells, with one core a rank"
race s stencil_on_2_ranks stencil_on_1_rank
target "speed against one rank" stencil_on_1_rank stencil_on_2_ranks \
  "at least" 1.6

echo "The CPU time of a call with three buffers, to a rank that has no part in it"
race us call_on_another_rank

echo "Cholesky of order 8192 on four ranks; run once"
# StarPU's own account of the transfers goes to standard error.
STARPU_COMM_STATS=1 STARPU_MPI_STATS=1 on_ranks 4 none bench/ranks-footprint \
  8192 2>"$BENCH_SCRATCH/ranks" | sort | sed 's/^/  /' \
  || die "ranks-footprint failed: $(<"$BENCH_SCRATCH/ranks")"
