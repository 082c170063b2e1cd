#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

annotated_cholesky ()
{
  on_cpus "$BENCH_CORES" "$BENCH_PROGRAMS/examples/cholesky/cholesky" 4096
}

handwritten_cholesky ()
{
  on_cpus "$BENCH_CORES" "$BENCH_PROGRAMS/bench/cholesky-starpu" 4096
}

openmp_cholesky ()
{
  on_threads "$BENCH_CORES" "$BENCH_PROGRAMS/bench/cholesky-openmp" 4096
}

threaded_dpotrf ()
{
  OPENBLAS_NUM_THREADS=$BENCH_CORES "$BENCH_PROGRAMS/bench/cholesky-dpotrf" 4096
}

sequential_cholesky ()
{
  "$BENCH_PROGRAMS/examples/cholesky/cholesky-sequential" 4096
}

echo "Cholesky of order 4096, on $BENCH_CORES workers"
peers=(handwritten_cholesky)
if [ -x "$BENCH_PROGRAMS/bench/cholesky-openmp" ]; then
  peers+=(openmp_cholesky)
else
  echo "  openmp cholesky: not measured: its program is not built"
fi
race s annotated_cholesky "${peers[@]}" threaded_dpotrf sequential_cholesky
target "speed against hand-written" handwritten_cholesky annotated_cholesky \
  "at least" 0.97
target "speed against sequential" sequential_cholesky annotated_cholesky \
  "at least" 1.8
