#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

echo "A stencil step's bytes between host and device; run once"
status=0
counts=$(STARPU_NCPU=1 STARPU_NCUDA=0 STARPU_NOPENCL=1 STARPU_OPENCL_ON_CPUS=1 \
  STARPU_GCC_GRAIN=0 "$BENCH_PROGRAMS/bench/halo-traffic") || status=$?
if ((status == 77)); then
  echo "  not measured: StarPU has no OpenCL device"
  return
fi
((status == 0)) || die "halo-traffic failed: $counts"

read -r moved halos _ <<<"$counts"
record B moved "$moved"
record B halos "$halos"
target "moved against the halos" moved halos "at most" 1
