#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What a file in rows/ measures and reports with.  A contender is a function
# that prints a time as its first word, and fails if its result was wrong.

declare -A median
missed=0

die ()
{
  echo "bench: $*" >&2
  exit 1
}

# seconds COMMAND...: print the time that COMMAND takes.
seconds ()
{
  local start=$EPOCHREALTIME
  "$@" || return
  awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { print end - start }'
}

# on_cpus COUNT COMMAND...: run COMMAND with COUNT CPU workers and no other.
on_cpus ()
{
  STARPU_NCPU=$1 STARPU_NOPENCL=0 STARPU_NCUDA=0 "${@:2}"
}

# on_threads COUNT COMMAND...: run COMMAND with COUNT bound OpenMP threads.
on_threads ()
{
  OMP_NUM_THREADS=$1 OMP_PROC_BIND=spread OMP_PLACES=threads "${@:2}"
}

# first_cores COUNT: print so many of this process's cores, for taskset.
first_cores ()
{
  awk -v count="$1" -F '[\t,]' '/^Cpus_allowed_list/ {
      for (i = 2; i <= NF; i++) {
        parts = split ($i, ends, "-")
        for (core = ends[1] + 0; core <= ends[parts] + 0 && found < count; core++)
          printf "%s%d", found++ ? "," : "", core
      }
    }' /proc/self/status
}

# on_cores COMMAND...: run COMMAND on BENCH_CORES cores with default settings,
# except that it gets no device.
on_cores ()
{
  STARPU_NOPENCL=0 STARPU_NCUDA=0 taskset -c "$(first_cores "${BENCH_CORES:?}")" "$@"
}

# calculate EXPRESSION: print its value, in floating point.
calculate ()
{
  awk "BEGIN { printf \"%.10g\", ($1) }"
}

# Print the median, the least and the greatest of the arguments.
summarise ()
{
  printf '%s\n' "$@" | sort -g | awk '
    { x[NR] = $1 }
    END { print (x[int((NR + 1) / 2)] + x[int(NR / 2) + 1]) / 2, x[1], x[NR] }'
}

# keep_median UNIT NAME SAMPLE...: print NAME's median and range, and keep the
# median.
keep_median ()
{
  local least greatest
  read -r "median[$2]" least greatest < <(summarise "${@:3}")
  printf '  %-32s %9.4g %-2s (%.4g to %.4g)\n' \
    "${2//_/ }" "${median[$2]}" "$1" "$least" "$greatest"
}

# race UNIT CONTENDER...: run the contenders in turn, round after round, and
# keep their medians.  Round 0 warms caches and lets StarPU calibrate; each
# round starts with the next contender, so that none always follows another.
race ()
{
  local unit=$1 contenders=("${@:2}")
  local -A samples=()
  local round turn name output values

  for ((round = 0; round <= ${BENCH_ROUNDS:?}; round++)); do
    for turn in "${!contenders[@]}"; do
      name=${contenders[(round + turn) % ${#contenders[@]}]}
      output=$("$name") || die "$name failed: $output"
      ((round == 0)) || samples[$name]+=" ${output%% *}"
    done
  done

  for name in "${contenders[@]}"; do
    read -ra values <<<"${samples[$name]}"
    keep_median "$unit" "$name" "${values[@]}"
  done
}

# record UNIT NAME VALUE: keep a count, which needs no rounds, as NAME's median.
record ()
{
  median[$2]=$3
  printf '  %-32s %9s %s\n' "${2//_/ }" "$3" "$1"
}

# judge TITLE RATIO under|"at most"|"at least" BOUND: print RATIO and a verdict.
judge ()
{
  awk -v title="$1" -v ratio="$2" -v side="$3" -v bound="$4" 'BEGIN {
      met = side == "at least" ? ratio >= bound : ratio <= bound
      if (side == "under") met = ratio < bound
      printf "  %-32s %9.3f    target %s %s: %s\n",
        title, ratio, side, bound, met ? "met" : "MISSED"
      exit !met
    }' || missed=$((missed + 1))
}

# target TITLE A B SIDE BOUND: judge A's median over B's.
target ()
{
  local ratio
  ratio=$(awk -v a="${median[$2]}" -v b="${median[$3]}" \
    'BEGIN { printf "%.17g", a / b }')
  judge "$1" "$ratio" "$4" "$5"
}

# race_kernels PROGRAM: run one of the programs of kernels/ on the kernels in
# BENCH_KERNELS, or on all.  Fail if it measured nothing.
race_kernels ()
{
  local status=0 kernels
  read -ra kernels <<<"${BENCH_KERNELS:-}"
  "$1" "${kernels[@]}" | tee "$BENCH_SCRATCH/kernels" || status=$?
  ((status == 0 || status == 77)) || die "${1##*/} failed"
  return "$status"
}

# speeds_against PEER: print each kernel that just raced PEER, and its speed.
speeds_against ()
{
  awk -v peer="$1" '$2 == peer { print $1, $NF }' "$BENCH_SCRATCH/kernels"
}

# judge_against PEER BOUND [KERNEL]: judge those speeds, or only KERNEL's.
judge_against ()
{
  local kernel speed
  while read -r kernel speed; do
    [ "$kernel" != "${3:-$kernel}" ] \
      || judge "$kernel against $1" "$speed" "at least" "$2"
  done < <(speeds_against "$1")
}

# agreeing COMMAND...: run COMMAND, which prints a time and the logarithm of a
# sum.  Fail unless that is as it first was since `forget_result'.
agreeing ()
{
  local output
  output=$("$@") || return
  echo "$output"
  [ -f "$BENCH_SCRATCH/result" ] || echo "${output#* }" >"$BENCH_SCRATCH/result"
  awk -v sum="${output#* }" '{ exit !(($1 - sum) ^ 2 < 1e-10) }' \
    "$BENCH_SCRATCH/result"
}

forget_result ()
{
  rm -f "$BENCH_SCRATCH/result"
}

# geometric_mean NUMBER...: print it.
geometric_mean ()
{
  printf '%s\n' "$@" | awk '{ sum += log ($1) } END { print exp (sum / NR) }'
}
