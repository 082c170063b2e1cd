#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

reduction=$BENCH_PROGRAMS/bench/reduction
echo "1,000 calls of 10,000 updates to a reduction of 8 MB, on two workers"
if [ ! -x "$reduction" ]; then
  echo "  not measured: this needs a build tree"
  return
fi

# Each run's line is kept, for the peak memory that is its third word.
annotated ()
{
  on_cpus 2 "$reduction" "$1" | tee -a "$BENCH_SCRATCH/annotated-$1"
}

sequential ()
{
  "$reduction-sequential" "$1" | tee -a "$BENCH_SCRATCH/sequential-$1"
}

with_plugin () { annotated "$operator"; }
without_plugin () { sequential "$operator"; }

# extra_mib MODE: print the highest peak with the plugin, less that without.
extra_mib ()
{
  awk '{ with = FNR == NR; if ($3 > peak[with]) peak[with] = $3 }
    END { printf "%.1f", (peak[1] - peak[0]) / 1024 }' \
    "$BENCH_SCRATCH"/{annotated,sequential}-"$1"
}

# The first start also measures the machine, and is not counted.
on_cpus 2 "$reduction" start >/dev/null || die "reduction failed to start"
for build in annotated sequential; do
  "$build" start >/dev/null || die "the $build reduction failed to start"
done
record MiB started_runtime "$(extra_mib start)"

# As docs/limits.md has it: 32 MiB, and two copies for each worker.
copies_bound=$(printf %.1f "$(calculate "32 + 2 * 2 * 8e6 / 2 ^ 20")")
for operator in sum max; do
  race s with_plugin without_plugin
  target "$operator, time against sequential" with_plugin without_plugin \
    "at most" 3
  judge "$operator, further MiB at the peak" \
    "$(calculate "$(extra_mib "$operator") - ${median[started_runtime]:?}")" \
    "at most" "$copies_bound"
done
