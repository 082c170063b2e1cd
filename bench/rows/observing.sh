#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

program=$BENCH_PROGRAMS/bench/grain-annotated
echo "A million tiny calls, from start to exit"
if [ ! -x "$program" ]; then
  echo "  not measured: this needs a build tree"
  return
fi

quietly () { "$program" "$graph" 1 1000000 >/dev/null 2>&1; }
unobserved () { on_cpus 2 seconds quietly; }
with_report () { STARPU_GCC_REPORT=1 unobserved; }
with_graph () { STARPU_GCC_GRAPH=$BENCH_SCRATCH/graph unobserved; }

with_trace ()
{
  rm -f "$BENCH_SCRATCH/trace"
  STARPU_GCC_TRACE=$BENCH_SCRATCH/trace unobserved
}

with_all ()
{
  STARPU_GCC_REPORT=1 STARPU_GCC_GRAPH=$BENCH_SCRATCH/graph with_trace
}

for graph in stencil independent tree; do
  echo "  $graph"
  race s unobserved with_report with_trace with_graph with_all
  for name in with_report with_trace with_graph with_all; do
    judge "us more a call ${name/_/ }" \
      "$(calculate "${median[$name]:?} - ${median[unobserved]}")" under 1
  done
done
