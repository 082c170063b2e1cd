#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# BENCH_GRAPHS and BENCH_SIZES, in microseconds a task, select a part.  The
# medians also go to bench/grain.tsv, which bench/plot-grain.awk draws.

grain=$BENCH_PROGRAMS/bench/grain
echo "Task graphs at every grain, on $BENCH_CORES workers or threads; us a task"
if [ ! -x "$grain-annotated" ]; then
  echo "  not measured: its programs are not built"
  return
fi

read -ra graphs \
  <<<"${BENCH_GRAPHS:-stencil independent chain tree cholesky changing}"
read -ra durations <<<"${BENCH_SIZES:-0.056 0.65 6.3 62 619}"
for duration in "${durations[@]}"; do
  [[ $duration =~ ^[0-9]*\.?[0-9]+$ && $duration =~ [1-9] ]] \
    || die "'$duration' in BENCH_SIZES is not a number of microseconds"
done

peers=(starpu libgomp)
if [ -x "$grain-libomp" ]; then
  peers+=(libomp)
else
  echo "  libomp: not measured: this needs clang and libomp-dev"
fi

sequential () { "$grain-sequential" "$graph" "$size" "$tasks"; }
annotated () { on_cpus "$BENCH_CORES" "$grain-annotated" "$graph" "$size" "$tasks"; }
starpu () { on_cpus "$BENCH_CORES" "$grain-starpu" "$graph" "$size" "$peer_tasks"; }
libomp () { on_threads "$BENCH_CORES" "$grain-libomp" "$graph" "$size" "$peer_tasks"; }

# On the stencil, its time a task grows with the number that are pending.
libgomp ()
{
  local count=$peer_tasks
  [ "$graph" != stencil ] || count=$((count < 2000 ? count : 2000))
  on_threads "$BENCH_CORES" "$grain-libgomp" "$graph" "$size" "$count"
}

# tasks_for DURATION LEAST: print how many tasks fill 0.15 s, if none takes
# less than LEAST.
tasks_for ()
{
  calculate "int (150000 / ($1 > $2 ? $1 : $2)) + 1"
}

# best_time GRAPH SIZE TASKS: print a sequential task's least time in 3 runs.
best_time ()
{
  for _ in 1 2 3; do
    "$grain-sequential" "$@" || die "the sequential $1 failed"
  done | sort -g | awk 'NR == 1 { print $1 }'
}

trip_time=$(best_time chain 1000000 20)e-6
trips_for () { calculate "int ($1 / $trip_time) + 1"; }

# Print the order of the tiles whose tasks take about DURATION.  Their time is
# nearly cubic in it, so that a few corrections are enough.
tile_order_for ()
{
  local order=1 time=0.001
  for _ in 1 2; do
    order=$(calculate "int ($order * ($1 / $time) ^ (1 / 3)) + 1")
    time=$(best_time cholesky "$order" "$(tasks_for "$1 * 5" 1)")
  done
  calculate "int ($order * ($1 / $time) ^ (1 / 3) + 0.5)"
}

# cell VALUE BOUND: print VALUE, marked if it is over BOUND.
cell ()
{
  local mark=
  if (($(calculate "$1 > $2"))); then
    mark=MISSED
    missed=$((missed + 1))
  fi
  printf ' %9.3f %-6s' "$1" "$mark"
}

# Race on GRAPH with tasks of DURATION, and print a line of the table.
race_at_duration ()
{
  local name fastest
  if [ "$graph" = cholesky ]; then
    size=$(tile_order_for "$duration")
  else
    size=$(trips_for "$duration")
  fi
  tasks=$(tasks_for "$duration" 0.15)
  peer_tasks=$(tasks_for "$duration" 6)
  race us sequential annotated "${peers[@]}" >/dev/null

  printf '  %11s' "$size"
  for name in sequential annotated "${peers[@]}"; do
    printf ' %10.4g' "${median[$name]:?}"
    printf '%s\t%s\t%s\t%s\n' "$graph" "$duration" "$name" "${median[$name]}" \
      >>"$grain.tsv"
  done
  read -r _ fastest _ \
    < <(for name in "${peers[@]}"; do echo "$name ${median[$name]}"; done |
      sort -gk2)
  cell "$(calculate "${median[annotated]} / $fastest")" 1.05
  cell "$(calculate "${median[annotated]} - ${median[sequential]}")" 0.1
  echo
}

race_curve ()
{
  local speed=
  printf '\n  %-11s' "$graph"
  printf ' %10s' sequential annotated "${peers[@]}"
  printf ' %16s' "/ peer <= 1.05" "- seq. <= 0.1"
  echo
  for duration in "${durations[@]}"; do
    race_at_duration
    [ "$graph $duration" != "independent 6.3" ] \
      || speed=$(calculate "${median[sequential]} / ${median[annotated]}")
  done
  [ -z "$speed" ] || judge "speed at 6.3 us" "$speed" "at least" 1.5
}

race_changing ()
{
  printf '\n  100,000 tiny calls, then 16 of 10 ms that differ only in data\n'
  size=$(trips_for 10000) tasks=16
  race us sequential annotated
  target "speed against sequential" sequential annotated "at least" 1.5
}

echo "  A line starts with a task's trips, or a tile's order."
: >"$grain.tsv"
for graph in "${graphs[@]}"; do
  if [ "$graph" = changing ]; then
    race_changing
  else
    race_curve
  fi
done
