#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

echo "What automatic waits cost, at -O2"
if [ -z "${STARPU_GCC:-}" ] || [ -z "${PLAIN_GCC:-}" ]; then
  echo "  not measured: STARPU_GCC and PLAIN_GCC name no compilers"
  return
fi
sources=$(dirname "${BASH_SOURCE[0]}")/../guards
read -ra with_guards <<<"$STARPU_GCC -fplugin-arg-starpu-guard-all"
read -ra without_plugin <<<"$PLAIN_GCC"

compiled_with_guards ()
{
  seconds "${with_guards[@]}" -O2 -c "$sources/$file" -o "$BENCH_SCRATCH/guarded.o"
}

compiled_without ()
{
  seconds "${without_plugin[@]}" -O2 -c "$sources/$file" -o "$BENCH_SCRATCH/plain.o"
}

# instructions PROGRAM [WORKLOAD]: print how many it runs.
instructions ()
{
  valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file=/dev/null \
    "$BENCH_SCRATCH/$1" "${2:-}" 2>&1 >"$BENCH_SCRATCH/$1.out" \
    | awk '/I +refs/ { gsub (",", ""); print $NF }'
}

# count_instructions WORKLOAD...: judge those of the file that was just compiled.
count_instructions ()
{
  local workload idle_guarded idle_plain guarded plain
  if ! command -v valgrind >/dev/null; then
    echo "  instructions not measured: there is no valgrind"
    return
  fi
  "${with_guards[@]}" "$BENCH_SCRATCH/guarded.o" -lstdc++ -o "$BENCH_SCRATCH/guarded"
  "${without_plugin[@]}" "$BENCH_SCRATCH/plain.o" -lstdc++ -o "$BENCH_SCRATCH/plain"
  idle_guarded=$(instructions guarded)
  idle_plain=$(instructions plain)
  for workload; do
    guarded=$(instructions guarded "$workload")
    plain=$(instructions plain "$workload")
    cmp "$BENCH_SCRATCH/guarded.out" "$BENCH_SCRATCH/plain.out" \
      || die "guards changed the result of $workload"
    judge "instructions, $workload" \
      "$(calculate "($guarded - $idle_guarded) / ($plain - $idle_plain)")" \
      "at most" 1.05
  done
}

for file in host.c containers.cc; do
  race s compiled_with_guards compiled_without
  target "compiling $file" compiled_with_guards compiled_without "at most" 1.3
  if [ $file = host.c ]; then
    count_instructions sorting trees hashing matrices interpreting
  else
    count_instructions containers
  fi
done

"${with_guards[@]}" -O2 "$sources/bystander.c" -o "$BENCH_SCRATCH/bystander"
near () { on_cpus 2 "$BENCH_SCRATCH/bystander" near; }
far () { on_cpus 2 "$BENCH_SCRATCH/bystander" far; }
race ns near far
judge "ns for a guard, within 4 KiB" "${median[near]:?}" "at most" 20
judge "ns for a guard, within 1 MiB" "${median[far]:?}" "at most" 20

automatic () { on_cpus 2 "$BENCH_PROGRAMS/bench/fork-join-guarded" "$trips" "$steps"; }
written () { on_cpus 2 "$BENCH_PROGRAMS/bench/fork-join" "$trips" "$steps"; }
for trips in 500 6000 80000; do
  steps=$((60000000 / trips))
  race us automatic written
  target "$trips trips, against a 'wait'" automatic written "at most" 1.05
done
