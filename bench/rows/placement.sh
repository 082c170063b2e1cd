#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

# The first round of each race, which is not counted, is the run that
# calibrates.  Each case has a history of its own.

# placed PROGRAM [VARIABLE=VALUE...]: run the current case.
placed ()
{
  env STARPU_HOSTNAME="$slow-$shape" "${@:2}" \
    "$BENCH_PROGRAMS/bench/placement-$1" "$slow" "$shape"
}

# beside_opencl [VARIABLE=VALUE...]: likewise on one CPU worker and one thread
# of PoCL.  Neither is bound, so that they do not end up on one core.
beside_opencl ()
{
  placed opencl STARPU_NCPU=1 STARPU_NOPENCL=1 STARPU_NCUDA=0 \
    STARPU_OPENCL_ON_CPUS=1 STARPU_WORKERS_NOBIND=1 \
    POCL_MAX_PTHREAD_COUNT=1 POCL_CPU_MAX_CU_COUNT=1 "$@"
}

two_implementations ()
{
  on_cpus 2 placed cpus
}

the_better_alone ()
{
  slow=-1 on_cpus 2 placed alone
}

cpu_and_opencl ()
{
  beside_opencl
}

cpu_alone ()
{
  beside_opencl STARPU_GCC_TARGET=cpu
}

opencl_alone ()
{
  beside_opencl STARPU_GCC_TARGET=opencl
}

if [ ! -x "$BENCH_PROGRAMS/bench/placement-cpus" ]; then
  echo "Placement: not measured; this needs a build tree"
  return
fi

for shape in apart chain; do
  for slow in 0 1; do
    echo "500 calls, $shape; CPU implementation $slow is 100 times slower"
    race ms two_implementations the_better_alone
    target "time against the better" two_implementations the_better_alone \
      "at most" 1.2
  done
done

if [ ! -x "$BENCH_PROGRAMS/bench/placement-opencl" ]; then
  echo "CPU and OpenCL: not measured; this needs a StarPU with OpenCL"
  return
fi

alone=(opencl_alone cpu_alone)
for shape in apart chain; do
  for slow in 0 1; do
    echo "500 calls, $shape; ${alone[1 - slow]%_*} is 100 times slower"
    race ms cpu_and_opencl "${alone[slow]}"
    target "time against the better" cpu_and_opencl "${alone[slow]}" \
      "at most" 1.2
  done
done

shape=apart slow=-1
echo "500 calls, apart; cpu and opencl do the same work"
race ms cpu_and_opencl "${alone[@]}"
target "time against the CPU's" cpu_and_opencl cpu_alone under 1
target "time against OpenCL's" cpu_and_opencl opencl_alone under 1
