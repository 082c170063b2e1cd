#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

echo "Ordinary programs with inferred footprints, on $BENCH_CORES cores"
cost=$BENCH_PROGRAMS/bench/call-cost
if [ ! -x "$cost" ]; then
  echo "  not measured: its programs are not built"
  return
fi

ours () { on_cores "$BENCH_PROGRAMS/examples/$name_of/$name_of"; }
openmp () {
  OPENBLAS_NUM_THREADS=1 on_threads "$BENCH_CORES" "$BENCH_PROGRAMS/bench/$name_of-openmp"
}
sequential () {
  OPENBLAS_NUM_THREADS=1 "$BENCH_PROGRAMS/examples/$name_of/$name_of-sequential"
}
checking () { OPENBLAS_NUM_THREADS=1 "$BENCH_PROGRAMS/bench/$name_of-checking"; }

for name_of in lu solver-class compressor; do
  echo " $name_of"
  race s ours openmp sequential checking
  target "speed against OpenMP" openmp ours "at least" 1
  target "checking against sequential" checking sequential "at most" 10
done

declared () { on_cores "$cost" declared; }
inferred () { on_cores "$cost" inferred; }
tile_of_16_rows () { on_cores "$cost" tile 16; }
tile_of_4096_rows () { on_cores "$cost" tile 4096; }

# Five per cent is the noise between two runs of one program.
echo " a tiny call"
race ns declared inferred tile_of_16_rows tile_of_4096_rows
target "inferred against declared" inferred declared "at most" 1.05
target "4,096 rows against 16" tile_of_4096_rows tile_of_16_rows "at most" 1.05

# These go through the graph of pending calls.
deferred_declared () { STARPU_GCC_GRAIN=late declared; }
deferred_inferred () { STARPU_GCC_GRAIN=late inferred; }
deferred_16_rows () { STARPU_GCC_GRAIN=late tile_of_16_rows; }
deferred_4096_rows () { STARPU_GCC_GRAIN=late tile_of_4096_rows; }

echo " a deferred call"
race ns deferred_declared deferred_inferred deferred_16_rows deferred_4096_rows
target "inferred against declared" deferred_inferred deferred_declared \
  "at most" 1.05
target "4,096 rows against 16" deferred_4096_rows deferred_16_rows \
  "at most" 1.05
