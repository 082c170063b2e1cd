#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Running a list of checks, several at a time.  This is a part of `run'.
#
# A check is a line of quoted words: its name, some of the following, `--', and
# a command.
#   gpus=N           It needs so many CUDA devices.
#   opencl=yes       It needs an OpenCL device.
#   seconds=N        It fails if it takes longer.
#   status=N         It must exit so.  With `failure', with any error.
#   pattern=REGEX    Its output must match.
#   output=FILE      It must print just that.
#   VARIABLE=VALUE   For its environment.

: "${jobs:?} ${patience:?}"
readonly usual_seconds=15 skipped_status=77

# Print what is wrong with the run of the current check, or nothing.
find_fault ()
{
  local text
  text=$(<"$folder/out")
  if ((found == 124 || found == 137)); then
    echo "stopped after $limit s"
  elif ((found > 128)); then
    echo "signal $((found - 128))"
  elif [ "$status" = failure ]; then
    ((found != 0)) || echo "did not fail"
    [[ $text$(<"$folder/err") =~ $pattern ]] || echo "output does not match"
  elif ((found != status)); then
    echo "status $found"
  elif [ -s "$folder/err" ]; then
    echo "wrote to standard error"
  elif ! [[ $text =~ $pattern ]]; then
    echo "output does not match '$pattern'"
  elif [ -n "$output" ] && [ "$text" != "$(<"$output")" ]; then
    echo "output differs from the sequential build's"
  fi
}

# run_check NAME WORD...: run it, and record its verdict.
run_check ()
{
  local name=$1 gpus=0 opencl=no seconds=$usual_seconds status=0 pattern='' output=''
  local folder=$PWD/runs/$1 settings=() found=0 start=$SECONDS limit fault
  while shift && [ "$1" != -- ]; do
    if [[ $1 == [a-z]* ]]; then local "$1"; else settings+=("$1"); fi
  done
  shift
  limit=$(seconds_for $((seconds * patience)))

  if ((gpus > ${gpu_count:?})); then
    record SKIP "$name" "too few GPUs: $gpu_count of $gpus"
    return
  elif [ "$opencl" = yes ] && ! ${has_opencl:?}; then
    record SKIP "$name" "there is no OpenCL device"
    return
  elif ((limit == 0)); then
    record "LEFT OUT" "$name" "no time was left"
    return
  fi

  # A home of its own has the machine's measurements, and no task's history.
  mkdir -p "$folder"
  ln -s "$PWD"/{tests,bench,examples} "$folder"
  cp -R "$STARPU_HOME" "$folder/home"
  settings=(CUDA_VISIBLE_DEVICES="$(first_gpus $((gpus > 1 ? gpus : 1)))" "${settings[@]}")
  # The braces keep Bash's own message about a signal out of the report.
  {
    timeout --kill-after=2 "$limit" env -C "$folder" STARPU_HOME="$folder/home" \
      CUDA_DOUBLE_KERNELS="${BUNDLE_HOST_KERNELS:-}/${1##*/}.so" \
      "${settings[@]}" \
      "$@" </dev/null >"$folder/out" 2>"$folder/err" || found=$?
  } 2>/dev/null

  fault=$(find_fault)
  if ((found == skipped_status)); then
    record SKIP "$name" "$(cat "$folder"/{out,err} | grep -m 1 . \
      || echo "it does not suit this machine")"
  elif [ -z "$fault" ]; then
    record PASS "$name" "$((SECONDS - start)) s"
  elif [[ $fault == stopped* ]] && ((limit < seconds * patience)); then
    record "LEFT OUT" "$name" "the time ran out after $limit s"
  else
    record FAIL "$name" "${fault%%$'\n'*}" "$(
      echo "  ./run env ${settings[*]} $*"
      tail -q -n 8 "$folder"/{out,err} | cut -c 1-200 | sed 's/^/  /')"
  fi
}

# run_checks LIST PATTERN...: run those whose names match a pattern.
run_checks ()
{
  local line words wanted
  while IFS= read -r line; do
    eval "words=($line)"
    for wanted in "${@:2}"; do
      # shellcheck disable=SC2053 # It is a pattern.
      [[ ${words[0]} == $wanted ]] || continue
      while (($(jobs -pr | wc -l) >= jobs)); do
        wait -n || true
      done
      run_check "${words[@]}" &
      break
    done
  done <"$1"
  wait
}
