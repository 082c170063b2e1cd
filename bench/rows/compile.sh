#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later

echo "Compiling at -O2"
if [ -z "${STARPU_GCC:-}" ] || [ -z "${PLAIN_GCC:-}" ]; then
  echo "  not measured: STARPU_GCC and PLAIN_GCC name no compilers"
  return
fi

# write_functions COUNT ATTRIBUTES: print a file of COUNT distinct functions.
write_functions ()
{
  local i
  printf '#include <%s.h>\n' math stdio stdlib string
  for ((i = 1; i <= $1; i++)); do
    cat <<END
$2 void
axpy_$i (int n, float a, const float x[n], float y[n])
{
  for (int i = 0; i < n; i++)
    y[i] += a * x[i] + $i;
}
END
  done
}

# time_compiler COMPILER SOURCE OUTPUT.  COMPILER may include options.
time_compiler ()
{
  local compiler
  read -ra compiler <<<"$1"
  seconds "${compiler[@]}" -O2 -c "$BENCH_SCRATCH/$2" -o "$BENCH_SCRATCH/$3"
}

no_task_with_plugin () { time_compiler "$STARPU_GCC" plain.c with.o; }
no_task_without_plugin () { time_compiler "$PLAIN_GCC" plain.c without.o; }
hundred_tasks () { time_compiler "$STARPU_GCC" 100.c 100.o; }
thousand_tasks () { time_compiler "$STARPU_GCC" 1000.c 1000.o; }

write_functions 100 "" >"$BENCH_SCRATCH/plain.c"
race s no_task_with_plugin no_task_without_plugin
cmp "$BENCH_SCRATCH/with.o" "$BENCH_SCRATCH/without.o" \
  || die "the plugin changed the code of a file with no task"
target "same object, time against GCC" no_task_with_plugin \
  no_task_without_plugin "at most" 1.05

for count in 100 1000; do
  write_functions $count "__attribute__ ((task))" >"$BENCH_SCRATCH/$count.c"
done
race s hundred_tasks thousand_tasks
for count in 100 1000; do
  nm --undefined-only "$BENCH_SCRATCH/$count.o" | grep -q starpu_task_insert \
    || die "the file of $count tasks submits none"
done
target "1,000 tasks against 100" thousand_tasks hundred_tasks "at most" 11
