#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

order=${BENCH_ORDER:-16384} tile_order=${BENCH_TILE_ORDER:-512}
echo "Cholesky of order $order in tiles of $tile_order, on all cores and a CUDA GPU"
if [ ! -x "$BENCH_PROGRAMS/bench/gpu-cholesky" ]; then
  echo "  not measured: this needs a StarPU with CUDA"
  return
fi

# factorise PROGRAM ORDER: run it, and keep what it prints.
factorise ()
{
  STARPU_NCUDA=1 STARPU_NOPENCL=0 STARPU_SILENT=1 \
    "$BENCH_PROGRAMS/bench/$1" "$2" "$tile_order" | tee "$BENCH_SCRATCH/$1"
}

status=0
factorise gpu-cholesky "$tile_order" >/dev/null || status=$?
if ((status == 77)); then
  echo "  not measured: there is no GPU"
  return
fi
((status == 0)) || die "gpu-cholesky failed"

# The round that is not counted fills each one's histories.
annotated () { factorise gpu-cholesky "$order"; }
handwritten () { factorise gpu-cholesky-starpu "$order"; }

race s annotated handwritten
echo "  In the last round: $(tail -n 1 "$BENCH_SCRATCH/gpu-cholesky")," \
  "against $(tail -n 1 "$BENCH_SCRATCH/gpu-cholesky-starpu") by hand"
target "speed against hand-written" handwritten annotated "at least" 0.97
