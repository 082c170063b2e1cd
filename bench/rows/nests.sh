#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

echo "Offloaded loop nests on $BENCH_CORES cores, each in a fresh process"
nests=$BENCH_PROGRAMS/bench/nests
if [ ! -x "$nests-native" ]; then
  echo "  not measured: its programs are not built"
  return
fi

# With no history, and no setting but the cores that it may use.
ours ()
{
  STARPU_HOME=$(mktemp -d -p "$BENCH_SCRATCH") \
    agreeing on_cores "$nests-native" "$nest"
}
plain () { agreeing "$nests-gcc" "$nest"; }
polly () { agreeing on_threads "$BENCH_CORES" "$nests-polly" "$nest"; }

peers=(plain)
[ ! -x "$nests-polly" ] || peers+=(polly)
over_gcc=()
over_polly=()
for nest in ${BENCH_NESTS:-$("$nests-gcc")}; do
  echo " $nest"
  forget_result
  race s "${peers[@]}" ours
  over_gcc+=("$(calculate "${median[plain]:?} / ${median[ours]:?}")")
  [ ! -x "$nests-polly" ] \
    || over_polly+=("$(calculate "${median[polly]:?} / ${median[ours]:?}")")
done
judge "mean speed against GCC" "$(geometric_mean "${over_gcc[@]}")" "at least" 3
judge "lowest speed against GCC" \
  "$(printf '%s\n' "${over_gcc[@]}" | sort -g | head -n 1)" "at least" 0.95
if [ -x "$nests-polly" ]; then
  judge "mean speed against Polly" "$(geometric_mean "${over_polly[@]}")" \
    "at least" 2
else
  echo "  Polly not measured: Clang is missing, or has no Polly"
fi

three_loops () { on_cores "$BENCH_PROGRAMS/bench/product" "$order"; }
openblas ()
{
  OPENBLAS_NUM_THREADS=$BENCH_CORES "$BENCH_PROGRAMS/bench/product-openblas" "$order"
}
for order in 1000 2000 4000; do
  race s three_loops openblas
  target "product of order $order" openblas three_loops "at least" 0.8
done

tiled () { agreeing on_cores "$BENCH_PROGRAMS/bench/time-steps"; }
openmp () { agreeing on_threads "$BENCH_CORES" "$BENCH_PROGRAMS/bench/time-steps-openmp"; }
forget_result
race s openmp tiled
target "stencil against OpenMP" openmp tiled "at least" 1.5

if [ -z "${STARPU_GCC:-}" ]; then
  echo "  compiling: not measured: STARPU_GCC names no compiler"
  return
fi
compiling ()
{
  seconds "$STARPU_GCC" -O3 -march=native -c "$file" \
    -o "$BENCH_SCRATCH/nests.o"
}
for file in "$(dirname "${BASH_SOURCE[0]}")"/../nests/*.c; do
  count=$(grep -c '^NEST' "$file") || continue
  race s compiling
  judge "s for a nest of ${file##*/}" \
    "$(calculate "${median[compiling]:?} / $count")" under 1
done
