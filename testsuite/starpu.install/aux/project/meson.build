# SPDX-License-Identifier: GPL-3.0-or-later
project('outside', 'c', 'cpp')

starpu_gcc = dependency('starpu-gcc', version: '>=0.2')
answer = static_library('answer', 'answer.c', dependencies: starpu_gcc,
                        c_args: '-fplugin-arg-starpu-verbose')
executable('in-c', 'main.c', link_with: answer, install: true)
executable('in-cxx', 'main.cc', dependencies: starpu_gcc, install: true)

mpi = dependency('starpu-gcc-mpi', required: false)
if mpi.found()
  executable('on-ranks', 'ranks.c', dependencies: mpi, install: true)
endif
