#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

many=$BENCH_PROGRAMS/bench/many-workers
echo "Many workers, with tasks that sleep"
if [ ! -x "$many-calls" ]; then
  echo "  not measured: this needs a build tree"
  return
fi

# Fail, and say why, if StarPU cannot have that many workers.
has_workers ()
{
  local reason status=0
  reason=$(on_cpus "$workers" "$many-graphs" independent "$workers" 1 1) \
    || status=$?
  ((status == 0 || status == 77)) || die "many-workers-graphs failed: $reason"
  ((status == 0)) || echo "  not measured: $reason"
  return "$status"
}

caller_cpu_time ()
{
  on_cpus "$workers" "$many-calls" "$workers" "$duration"
}

# run_graph GRAPH: a greedy schedule takes about 0.2 s.
run_graph ()
{
  on_cpus "$workers" "$many-graphs" "$1" "$workers" "$longest" \
    $((80000 / longest))
}

independent () { run_graph independent; }
wide_stencil () { run_graph stencil; }

workers=64
echo "The caller's CPU time for a call, on $workers workers"
if has_workers; then
  for duration in 20 150 1000 5000; do
    race us caller_cpu_time
    judge "us for a call of $duration us" "${median[caller_cpu_time]:?}" \
      "at most" "$(calculate "$duration / 128 > 0.3 ? $duration / 128 : 0.3")"
  done
fi

for workers in 32 128; do
  echo "A greedy schedule's time over ours, on $workers workers"
  has_workers || continue
  for longest in 1000 10000; do
    race "" independent wide_stencil
    for graph in independent wide_stencil; do
      judge "${graph//_/ }, $((longest / 5)) to $longest us" \
        "${median[$graph]}" "at least" 0.9
    done
  done
done

balanced_tree () { on_cpus "$workers" "$many-trees" 50 "$workers"; }
large_child_last () { on_cpus "$workers" "$many-trees" 5 "$workers"; }
large_child_first () { on_cpus "$workers" "$many-trees" 95 "$workers"; }

workers=32
echo "Recursions whose leaves sleep, against a greedy schedule on $workers workers"
if has_workers; then
  race "" balanced_tree large_child_last large_child_first
  for tree in balanced_tree large_child_last large_child_first; do
    judge "${tree//_/ }" "${median[$tree]:?}" "at least" 0.9
  done
fi
