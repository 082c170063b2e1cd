#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

echo "Recursions with no cut-off, on $BENCH_CORES cores, with the start"
recursion=$BENCH_PROGRAMS/bench/recursion
if [ ! -x "$recursion-tasks" ]; then
  echo "  not measured: its programs are not built"
  return
fi

ours () { agreeing on_cores "$recursion-tasks" "$algorithm"; }
one_worker () { agreeing on_cpus 1 "$recursion-tasks" "$algorithm"; }
plain () { agreeing "$recursion-sequential" "$algorithm"; }
openmp () { agreeing on_threads "$BENCH_CORES" "$recursion-openmp" "$algorithm" "${1:-$openmp_levels}"; }
onetbb () { agreeing on_cores "$recursion-tbb" "$algorithm" "${1:-$tbb_levels}"; }

# best_levels PEER: print the cut-off with which PEER is fastest.
best_levels ()
{
  local levels
  for levels in 4 7 10 13 16; do
    echo "$levels $("$1" "$levels")"
  done | sort -g -k 2 | awk 'NR == 1 { print $1 }'
}

peers=(openmp)
if [ -x "$recursion-tbb" ]; then
  peers+=(onetbb)
else
  echo "  onetbb: not measured: pkg-config finds no tbb"
fi

speeds=()
for algorithm in fibonacci queens merge_sort quicksort product search quadrature walk; do
  forget_result
  openmp_levels=$(best_levels openmp)
  tbb_levels=none
  [ ! -x "$recursion-tbb" ] || tbb_levels=$(best_levels onetbb)
  echo " $algorithm; the peers share $openmp_levels and $tbb_levels levels"
  race s plain one_worker ours "${peers[@]}"
  speeds+=("$(calculate "${median[plain]:?} / ${median[ours]:?}")")
  judge "speed against plain GCC" "${speeds[-1]}" "at least" 1.3
  best=$(for peer in "${peers[@]}"; do echo "${median[$peer]}"; done | sort -g | head -n 1)
  judge "speed against the better peer" "$(calculate "$best / ${median[ours]}")" "at least" 0.9
  target "one worker against plain GCC" plain one_worker "at least" 0.9
done
judge "geometric mean against plain GCC" "$(geometric_mean "${speeds[@]}")" "at least" 1.7
