#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

mebibytes=${BENCH_MIB:-512}
echo "Moving $mebibytes MiB from malloc to a CUDA GPU"
if [ ! -x "$BENCH_PROGRAMS/bench/gpu-transfer" ]; then
  echo "  not measured: this needs a StarPU with CUDA"
  return
fi

status=0
speeds=$(STARPU_NCUDA=1 STARPU_NOPENCL=0 "$BENCH_PROGRAMS/bench/gpu-transfer" \
  "$mebibytes" "$BENCH_ROUNDS") || status=$?
if ((status == 77)); then
  echo "  not measured: there is no GPU"
  return
fi
((status == 0)) || die "gpu-transfer failed"

while read -ra words; do
  keep_median GB/s "${words[@]}"
done <<<"$speeds"
target "same memory against pinned" call_on_same_memory pinned_copy \
  "at least" 0.8
target "new memory against pinned" call_on_new_memory pinned_copy \
  "at least" 0.8
