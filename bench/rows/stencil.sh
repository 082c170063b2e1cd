#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

stencil=$BENCH_PROGRAMS/examples/stencil/stencil

# Print the length of a block that takes 1 ms here, from the best of three runs
# of 80 blocks.
millisecond_block ()
{
  for _ in 1 2 3; do
    "$stencil-sequential" 100000 8 10 || die "the sequential stencil failed"
  done | sort -g | awk 'NR == 1 { printf "%d", 100000 * 0.080 / $1 }'
}

block_length=$(millisecond_block)
sizes=("$block_length" $((4 * BENCH_CORES)) 50)
annotated_stencil () { on_cpus "$BENCH_CORES" "$stencil" "${sizes[@]}"; }
sequential_stencil () { "$stencil-sequential" "${sizes[@]}"; }

echo "A halo stencil in blocks of 1 ms ($block_length cells), on $BENCH_CORES workers"
race s annotated_stencil sequential_stencil
target "speed against sequential" sequential_stencil annotated_stencil \
  "at least" 1.8
