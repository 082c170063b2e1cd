#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

echo "Generated kernels on a CUDA GPU; time a call"
if [ ! -x "$BENCH_PROGRAMS/bench/kernels-cuda" ]; then
  echo "  not measured: this needs a StarPU with CUDA"
  return
fi
race_kernels "$BENCH_PROGRAMS/bench/kernels-cuda" || return 0

judge_against copy 0.85
judge_against CUB 0.95 sum
judge_against CUB 0.9 histogram
judge_against cuBLAS 0.75
