#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

footprint=$BENCH_PROGRAMS/bench/footprint
echo "What the runtime takes from the rest of the program, on two workers"
if [ ! -x "$footprint-idle" ]; then
  echo "  not measured: this needs a build tree"
  return
fi

idle_cpu_workers () { on_cpus 2 "$footprint-idle"; }

idle_with_opencl ()
{
  STARPU_NCPU=1 STARPU_NCUDA=0 STARPU_NOPENCL=1 STARPU_OPENCL_ON_CPUS=1 \
    "$footprint-idle" opencl
}

idlers=(idle_cpu_workers)
status=0
idle_with_opencl >/dev/null || status=$?
if ((status == 77)); then
  echo "  idle with opencl: not measured: StarPU has no OpenCL device"
else
  idlers+=(idle_with_opencl)
fi
race "" "${idlers[@]}"
for name in "${idlers[@]}"; do
  judge "cores, ${name//_/ }" "${median[$name]:?}" under 0.05
done

openmp_between_tasks () { on_threads 2 on_cpus 2 "$footprint-phases"; }
openmp_without_plugin () { on_threads 2 "$footprint-phases-sequential"; }

race s openmp_between_tasks openmp_without_plugin
target "time against no plugin" openmp_between_tasks openmp_without_plugin \
  "at most" 1.05

# judge_peak TITLE CALLS [STRIDE]: judge the MB that calls with no wait take.
judge_peak ()
{
  local output
  output=$(on_cpus 2 "$footprint-calls" "${@:2}") || die "$1 failed: $output"
  judge "peak MB, $1" "${output%% *}" under 100
}

judge_peak "10M calls" 10000000
judge_peak "10M on new slices" 10000000 2
STARPU_GCC_GRAIN=0 judge_peak "1M, all to StarPU" 1000000

# repeat COUNT COMMAND...: run COMMAND COUNT times, and drop what it prints.
repeat ()
{
  local i
  for ((i = 0; i < $1; i++)); do
    "${@:2}" >/dev/null || return
  done
}

# process_ms COMMAND...: print its mean time in 20 runs, with nothing between.
process_ms ()
{
  local total
  total=$(seconds repeat 20 "$@") && calculate "1000 * $total / 20"
}

# With StarPU's default workers, as a user would start the program.
ten_calls () { process_ms "$footprint-calls" 10; }
ten_calls_without_plugin () { process_ms "$footprint-calls-sequential" 10; }

race ms ten_calls ten_calls_without_plugin
judge "ms more for the whole process" \
  "$(calculate "${median[ten_calls]} - ${median[ten_calls_without_plugin]}")" \
  "at most" 8
