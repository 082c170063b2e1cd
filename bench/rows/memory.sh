#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

echo "Resident memory over rounds of allocate, call, wait, free; run once"
sizes=$(STARPU_GCC_GRAIN=0 on_cpus 1 "$BENCH_PROGRAMS/bench/memory" 1000000) \
  || die "memory failed: $sizes"
record KiB after_100000_rounds "${sizes% *}"
record KiB after_1000000_rounds "${sizes#* }"
target "growth" after_1000000_rounds after_100000_rounds "at most" 1.05

echo "The same on an OpenCL device, with arrays of many sizes"
if [ ! -x "$BENCH_PROGRAMS/bench/memory-opencl" ]; then
  echo "  not measured: this needs a build tree whose StarPU has OpenCL"
  return
fi

rounds_on_device ()
{
  STARPU_NCPU=1 STARPU_NCUDA=0 STARPU_NOPENCL=1 STARPU_OPENCL_ON_CPUS=1 \
    "$BENCH_PROGRAMS/bench/memory-opencl" "$1"
}

# A first run fills the cache of kernels, or the compiler's memory would count.
status=0
sizes=$(rounds_on_device 1200) || status=$?
if ((status == 77)); then
  echo "  not measured: StarPU has no OpenCL device"
  return
fi
((status == 0)) || die "memory-opencl failed: $sizes"

sizes=$(rounds_on_device 12000) || die "memory-opencl failed: $sizes"
record KiB after_1200_rounds "${sizes% *}"
record KiB after_12000_rounds "${sizes#* }"
target "growth" after_12000_rounds after_1200_rounds "at most" 1.05
