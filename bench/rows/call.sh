#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

# With grain control on, most of these calls would never reach StarPU.
annotated_call ()
{
  STARPU_GCC_GRAIN=0 on_cpus 1 "$BENCH_PROGRAMS/bench/call-annotated"
}

implicit_call ()
{
  STARPU_GCC_GRAIN=0 on_cpus 1 "$BENCH_PROGRAMS/bench/call-implicit"
}

starpu_task_insert ()
{
  on_cpus 1 "$BENCH_PROGRAMS/bench/call-starpu"
}

echo "A call with four buffers, on one worker"
race us annotated_call implicit_call starpu_task_insert
target "cost against hand-written" annotated_call starpu_task_insert \
  "at most" 1.10
target "the same, on implicit buffers" implicit_call starpu_task_insert \
  "at most" 1.10
