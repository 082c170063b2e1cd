#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

fork_join=$BENCH_PROGRAMS/bench/fork-join
echo "Steps of four calls and a wait, on two workers or threads; time a step"
if [ ! -x "$fork_join" ]; then
  echo "  not measured: this needs a build tree"
  return
fi

annotated () { on_cpus 2 "$fork_join" "$trips" "$steps"; }
openmp_loop () { on_threads 2 "$fork_join-openmp" "$trips" "$steps"; }
sequential () { "$fork_join-sequential" "$trips" "$steps"; }

# Print the trips of a call for each microsecond of a sequential step, from the
# best of three runs.
trips_per_microsecond ()
{
  for _ in 1 2 3; do
    "$fork_join-sequential" 250000 20 || die "the sequential fork-join failed"
  done | sort -g | awk 'NR == 1 { print 250000 / $1 }'
}

rate=$(trips_per_microsecond)
for duration in 30 100 300 1000 3000; do
  trips=$(calculate "int ($duration * $rate) + 1")
  steps=$((300000 / duration))
  race us annotated openmp_loop sequential
  target "$duration us, time against OpenMP" annotated openmp_loop \
    "at most" 1.15
done
