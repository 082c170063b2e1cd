#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Which checks the bundle has, and how their programs are built.  This is a part
# of `assemble'.  run-checks.sh says what a check's words mean.

: "${here:?} ${srcdir:?} ${work:?} ${contents:?}"
offload=$srcdir/testsuite/starpu.offload

# add_check NAME WORD...: those that need CUDA run before the benchmarks.
add_check ()
{
  local list=other-checks
  [[ " $* " != *" gpus="[1-9]* ]] || list=cuda-checks
  echo "${@@Q}" >>"$contents/$list"
}

# build NAME SOURCE OPTION...: make tests/NAME, and keep its CUDA sources.
build ()
{
  local driver=bin/starpu-gcc kernels=$work/kernels/$1 file
  [[ $2 != *.cc ]] || driver=bin/starpu-g++
  mkdir "$kernels"
  while read -r file; do
    ln -sf "${2%/*}/$file" "$kernels"
  done < <(grep -oE '"[^"]+\.cu"' "$2" | tr -d '"')
  $driver -O2 -w "${@:2}" -lm -o "$contents/tests/$1" \
    -fplugin-arg-starpu-dump="$kernels"
}

# build_plain OUTPUT SOURCE OPTION...: likewise without the plugin.
build_plain ()
{
  local compiler=$TARGET_GCC word words=()
  [[ $2 != *.cc ]] || compiler=$TARGET_GXX
  for word in "${@:2}"; do
    [[ $word == -fplugin* ]] || words+=("$word")
  done
  $compiler -w -I"$srcdir/include" "${words[@]}" -lm -o "$1"
}

# record_output NAME SOURCE OPTION...: keep what the sequential build prints.
record_output ()
{
  build_plain "$work/$1" "${@:2}" && "$work/$1" >"$contents/tests/$1.output"
}

## The tests of the suite that concern CUDA.

add_test ()
{
  local name options settings targets requires status has_oracle pattern
  local directives target setting words=() gpus=1
  name=$(basename "${1%.*}")
  directives=$(expect "$here/read-test.tcl" "$1") || die "cannot read $1"
  eval "$directives"

  in_background build "$name" "$1" "${options[@]}"
  if $has_oracle; then
    in_background record_output "$name" "$1" "${options[@]}"
    words+=(output="tests/$name.output")
  fi
  [[ " ${requires[*]} " != *" opencl "* ]] || [ ${#targets[@]} -gt 0 ] \
    || words+=(opencl=yes)
  for setting in "${settings[@]}"; do
    [ "${setting%=*}" != CUDA_DOUBLE_DEVICES ] || gpus=${setting#*=}
  done
  words+=(status="$status" pattern="$pattern" "${settings[@]}" -- "tests/$name")

  [ ${#targets[@]} -gt 0 ] || add_check "$name" gpus="$gpus" "${words[@]}"
  for target in "${targets[@]}"; do
    case $target in
      cuda) add_check "$name-cuda" gpus="$gpus" "${on_cuda[@]}" "${words[@]}" ;;
      opencl) add_check "$name-opencl" "${on_opencl[@]}" "${words[@]}" ;;
    esac
  done
}

## Generated kernels, against what their sequential build does here.

# record_calls NAME SOURCE OPTION...: as in testsuite/lib/offload.exp.
record_calls ()
{
  build_plain "$work/$1" "${@:2}" -fno-ivopts \
    && "$work/$1" "$contents/tests/$1.reference" >/dev/null
}

# add_generated NAME SOURCE: on CUDA, on OpenCL, and on all cores.
add_generated ()
{
  local options=(-O1 -I"$offload/aux") words
  local command=(-- "tests/$1" "tests/$1.reference")
  [[ $2 != *.cc ]] || options+=(-std=c++20)
  in_background build "$1" "$2" "${options[@]}"
  in_background record_calls "$1" "$2" "${options[@]}"

  # The sizes are small, and would never reach the kernels for large ones.
  words=(STARPU_GCC_GRAIN=0 STARPU_GCC_SMALL_NEST=100
    pattern=' [1-9][0-9]* on a device, 0 failures')
  add_check "$1-cuda" gpus=1 "${on_cuda[@]}" "${words[@]}" "${command[@]}"
  # An OpenCL driver compiles each kernel from its source.
  add_check "$1-opencl" seconds=30 "${on_opencl[@]}" "${words[@]}" "${command[@]}"
  grep -q 'Only for GPUs\.' "$2" && return
  add_check "$1-cores" STARPU_GCC_TARGET=cpu STARPU_NCUDA=0 STARPU_NOPENCL=0 \
    ON_CORES=1 STARPU_GCC_SMALL_NEST=1 "${command[@]}"
}

# add_random KIND SEED COUNT: tasks from one of the suite's generators.
add_random ()
{
  expect "$offload/aux/random-$1.tcl" "$2" "$3" >"$work/$1-$2.c"
  add_generated "random-$1-$2" "$work/$1-$2.c"
}

# The kernels of the benchmarks, at sizes that fill a GPU.
build_workloads ()
{
  local kernels=$srcdir/bench/kernels
  build_plain "$work/sequential.o" "$kernels/workloads.c" -O3 -c \
    && build workloads "$here/workloads.c" "$kernels"/{arrays,workloads}.c \
      "$work/sequential.o" -ldl
}

## The list.

on_cuda=(STARPU_GCC_TARGET=cuda STARPU_NOPENCL=0)
# The other two make PoCL like a GPU: it gets those kernels, and builds each once.
on_opencl=(opencl=yes STARPU_GCC_TARGET=opencl STARPU_NCUDA=0
  STARPU_GCC_KERNELS=gpu POCL_WORK_GROUP_SPECIALIZATION=0)

if [ -z "${SAMPLE:-}" ]; then
  in_background build_workloads
  words=(seconds=30 pattern='^[1-9]' -- tests/workloads)
  add_check workloads-cuda gpus=1 "${on_cuda[@]}" "${words[@]}"
  add_check workloads-opencl "${on_opencl[@]}" "${words[@]}"
  add_check workloads-placed gpus=1 "${words[@]}"
fi

in_background build probe "$here/probe.c"
in_background build products "$here/products.c" -ldl
add_check product-cuda gpus=1 "${on_cuda[@]}" pattern='on 1 devices' \
  -- tests/products 1
add_check product-opencl "${on_opencl[@]}" pattern='on 1 devices' \
  -- tests/products 1
# With no setting and no history, one large call must go to the GPU.
add_check product-placed gpus=1 pattern='on 1 devices' -- tests/products 1
add_check products-placed gpus=1 -- tests/products 12
add_check products-two-gpus gpus=2 "${on_cuda[@]}" \
  pattern='on 2 devices' -- tests/products 12
add_check products-two-gpus-placed gpus=2 -- tests/products 12

# With no history, each scheduler must try the GPU.
for name in gpu-cholesky gpu-cholesky-starpu; do
  mkdir "$work/kernels/$name"
  ln -s "$srcdir/bench/gpu/tiles.cu" "$work/kernels/$name"
  add_check "$name" gpus=1 STARPU_NOPENCL=0 STARPU_SILENT=1 \
    pattern='\(correct\).[1-9][0-9]* calls on the GPU' -- "bench/$name" 700 70
done

# Those whose names start with "double" test the double, not the product.
while read -r source; do
  [[ ${source##*/} == double* ]] || add_test "$source"
done < <(find "$srcdir/testsuite/starpu.cuda" -maxdepth 1 -name '*.c' -o -name '*.cc' |
  cat - <(grep -lsE '\{ dg-targets .*cuda' "$srcdir"/testsuite/starpu.*/*.{c,cc}) |
  sort -u)

if [ -n "${SAMPLE:-}" ]; then
  add_generated corpus-groups "$offload/corpus/groups.c"
  add_random nests 1 2
else
  for source in "$offload"/corpus/*; do
    add_generated "corpus-$(basename "${source%.*}")" "$source"
  done
  for ((first = 0; first < ${RANDOM_NESTS:-40}; first += 10)); do
    add_random nests $((${RANDOM_SEED:-1} + first)) 10
    add_random affine $((${RANDOM_SEED:-1} + first)) 10
  done
fi

in_background build heat "$srcdir/examples/heat/heat.c"
examples/heat/heat-sequential 131 9 >"$contents/tests/heat.output"
heat=(output=tests/heat.output -- tests/heat 131 9)
add_check example-heat-cuda gpus=1 "${on_cuda[@]}" "${heat[@]}"
add_check example-heat-opencl "${on_opencl[@]}" "${heat[@]}"
add_check example-heat-placed gpus=1 "${heat[@]}"
add_check example-stencil-opencl "${on_opencl[@]}" pattern='\(correct\)' \
  -- examples/stencil/stencil 1000 7 41
add_check example-vector-scale-opencl "${on_opencl[@]}" \
  pattern='[1-9][0-9]* calls on OpenCL' -- examples/vector-scale/vector-scale
while read -ra words; do
  add_check "example-${words[0]}" pattern='\(correct\)' \
    -- "examples/${words[0]}/${words[0]}" "${words[@]:1}"
done <<END
cholesky 1200 100
compressor 5000
conjugate-gradient 60 16
lu 1000 96
merge-sort 500001
queens 11
solver-class 200 30 7
stencil 1000 32 41
END
