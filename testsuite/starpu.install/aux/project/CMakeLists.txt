# SPDX-License-Identifier: GPL-3.0-or-later
cmake_minimum_required (VERSION 3.17)
project (outside C CXX)

find_package (StarPUGCC 0.2 REQUIRED)
# As when two parts of a project both need it.
find_package (StarPUGCC REQUIRED OPTIONAL_COMPONENTS MPI)

add_library (answer STATIC answer.c)
target_link_libraries (answer PRIVATE StarPUGCC::StarPUGCC)
set_property (TARGET answer PROPERTY STARPU_GCC_ARGUMENTS
  no-warn=pragma-body verbose)

# This gets the runtime through the library alone.
add_executable (in-c main.c)
target_link_libraries (in-c PRIVATE answer)

add_executable (in-cxx main.cc)
target_link_libraries (in-cxx PRIVATE StarPUGCC::StarPUGCC)
install (TARGETS in-c in-cxx)

if (StarPUGCC_MPI_FOUND)
  add_executable (on-ranks ranks.c)
  target_link_libraries (on-ranks PRIVATE StarPUGCC::MPI)
  install (TARGETS on-ranks)
endif ()
