#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

echo "Generated kernels on an OpenCL CPU device, with two threads; time a call"
if [ ! -x "$BENCH_PROGRAMS/bench/kernels-opencl" ]; then
  echo "  not measured: this needs a build tree whose StarPU has OpenCL"
  return
fi
race_kernels "$BENCH_PROGRAMS/bench/kernels-opencl" || return 0

mean=$(speeds_against sequential |
  awk '{ logs += log($2) } END { print exp(logs / NR) }')
read -r slowest lowest < <(speeds_against sequential | sort -gk2)
judge "geometric mean of the speeds" "$mean" "at least" 1.3
judge "lowest speed: $slowest" "$lowest" "at least" 0.6
judge_against CLBlast 1
[ -n "$(speeds_against CLBlast)" ] || echo "  against CLBlast: not measured"
