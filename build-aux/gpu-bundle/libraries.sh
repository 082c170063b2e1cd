#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Finding what the bundle's programs load.  This is a part of `run'.

# Print the folders that may have CUDA's libraries, the likeliest first.
cuda_folders ()
{
  local nvcc root python
  nvcc=$(command -v nvcc || true)
  tr : '\n' <<<"${LD_LIBRARY_PATH:-}"
  for root in "${CUDA_HOME:-}" "${nvcc%/bin/*}" "${CONDA_PREFIX:-}" \
    /usr/local/cuda*; do
    [ -z "$root" ] || printf '%s\n' "$root"/lib{64,}
  done
  PATH=$PATH:/sbin ldconfig -p 2>/dev/null | sed -n 's|.*libcu.* => \(.*\)/.*|\1|p'
  # NVIDIA's Python packages, which PyTorch and its kin bring along.
  for python in python3 python; do
    timeout 5 "$python" -c 'import sys; print(*sys.path, sep="\n")' 2>/dev/null |
      while read -r root; do
        printf '%s\n' "$root"/nvidia/*/lib
      done
  done
}

# find_cuda_library NAME: print its path, or nothing.
find_cuda_library ()
{
  local folder
  while read -r folder; do
    if [ -n "$folder" ] && [ -f "$folder/$1" ]; then
      realpath -s "$folder/$1"
      return
    fi
  done <<<"$(cuda_folders || true)"
}

unresolved_libraries ()
{
  find tests bench examples -type f -executable -exec ldd {} + 2>&1 |
    grep 'not found' | sort -u || true
}

# Set LD_LIBRARY_PATH, and CUBLAS_LIBRARY unless it is set.  The path has the
# stand-in for cuBLAS, so that every machine runs the programs alike.
find_libraries ()
{
  local name cudart missing
  name=$(<cudart)
  cudart=$(find_cuda_library "$name")
  [ -n "$cudart" ] || die "there is no $name here; set CUDA_HOME to its toolkit"
  CUBLAS_LIBRARY=${CUBLAS_LIBRARY-$(find_cuda_library "${name/cudart/cublas}")}
  [ -z "$CUBLAS_LIBRARY" ] || [ -f "$CUBLAS_LIBRARY" ] \
    || die "CUBLAS_LIBRARY names no file: $CUBLAS_LIBRARY"
  ln -s "$cudart" lib
  export LD_LIBRARY_PATH=$PWD/lib:$PWD/lib/stand-in${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

  # This machine's OpenCL drivers may need a newer C++ library than ours.
  if [ -n "$(unresolved_libraries)" ]; then
    LD_LIBRARY_PATH=$PWD/lib/fallback:$LD_LIBRARY_PATH
    missing=$(unresolved_libraries)
    [ -z "$missing" ] || die "libraries are missing or too old:"$'\n'"$missing"
  fi
}

# Print LD_LIBRARY_PATH with the real cuBLAS, if there is one, before the
# stand-in.
path_with_cublas ()
{
  echo "${LD_LIBRARY_PATH/"$PWD/lib:"/"$PWD/lib:${CUBLAS_LIBRARY:+${CUBLAS_LIBRARY%/*}:}"}"
}

# A container often has NVIDIA's OpenCL driver, but not the file that names it.
find_opencl_driver ()
{
  if [ -z "${OCL_ICD_VENDORS:-}" ] && ! grep -qrs nvidia /etc/OpenCL/vendors; then
    mkdir vendors
    cp /etc/OpenCL/vendors/*.icd vendors 2>/dev/null || true
    echo libnvidia-opencl.so.1 >vendors/nvidia.icd
    export OCL_ICD_VENDORS=$PWD/vendors
  fi
}
