#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

echo "'#pragma starpu parallel' on $BENCH_CORES cores, with the start"
loop=$BENCH_PROGRAMS/bench/parallel-loop
if [ ! -x "$loop" ]; then
  echo "  not measured: its programs are not built"
  return
fi

timed () { agreeing "$@" "$shape" "$trips" "$repeats"; }
ours () { timed on_cores "$loop"; }
plain () { timed "$loop-sequential"; }
static () { timed on_threads "$BENCH_CORES" "$loop-static"; }
cyclic () { timed on_threads "$BENCH_CORES" "$loop-cyclic"; }
dynamic () { timed on_threads "$BENCH_CORES" "$loop-dynamic"; }
guided () { timed on_threads "$BENCH_CORES" "$loop-guided"; }

for shape in even uneven sum; do
  for calls in ${BENCH_TRIPS:-400 1600 8000 80000 2400000}; do
    trips=$calls
    [ $shape != uneven ] || trips=$((calls / 8))
    repeats=$((72000000 / calls))
    echo " $shape, $trips iterations"
    forget_result
    race us plain static cyclic dynamic guided ours
    best=$(printf '%s\n' "${median[static]:?}" "${median[cyclic]:?}" \
             "${median[dynamic]:?}" "${median[guided]:?}" | sort -g | head -n 1)
    judge "speed against OpenMP's best" \
      "$(calculate "$best / ${median[ours]:?}")" "at least" 0.95
  done
done

repeats=1000000
for case in "scale 8" "scale 200" "even 8" "uneven 2" "sum 8"; do
  read -r shape trips <<<"$case"
  echo " $shape, $trips iterations"
  forget_result
  race us plain ours
  judge "ns more than the plain loop" \
    "$(calculate "(${median[ours]:?} - ${median[plain]:?}) * 1000")" "at most" 50
done
