# SPDX-License-Identifier: GPL-3.0-or-later

# Each folder includes only itself and those before it; build-aux/lint checks.
runtime_layers = base process tasks checking order cpu nesting loops memory \
  devices placement ranks observation api

runtime_sources = \
  runtime/base/address-map.h runtime/base/biased-mutex.h \
  runtime/base/byte-range.cc runtime/base/byte-range.h runtime/base/clock.cc \
  runtime/base/clock.h runtime/base/error.cc runtime/base/error.h \
  runtime/base/events.h runtime/base/hashing.h runtime/base/settings.h \
  runtime/base/spin-lock.h runtime/process/entry.h runtime/process/exits.cc \
  runtime/process/exits.h runtime/process/guarded-code.cc \
  runtime/process/guarded-code.h runtime/process/imports.cc \
  runtime/process/imports.h runtime/process/library-objects.cc \
  runtime/process/library-objects.h runtime/process/machine.cc \
  runtime/process/machine.h runtime/process/measurements.cc \
  runtime/process/measurements.h runtime/process/process-state.cc \
  runtime/process/process-state.h runtime/process/quota.cc \
  runtime/process/quota.h runtime/process/sanitizer.h \
  runtime/process/stacks.cc runtime/process/stacks.h \
  runtime/process/surroundings.cc runtime/process/surroundings.h \
  runtime/tasks/arguments.cc runtime/tasks/arguments.h \
  runtime/tasks/durations.h runtime/tasks/footprint.cc \
  runtime/tasks/footprint.h runtime/tasks/frames.cc runtime/tasks/frames.h \
  runtime/tasks/operators.cc runtime/tasks/operators.h \
  runtime/tasks/regions.cc runtime/tasks/regions.h \
  runtime/tasks/registrations.h runtime/tasks/results.cc \
  runtime/tasks/results.h runtime/tasks/table.cc runtime/tasks/table.h \
  runtime/tasks/targets.h runtime/checking/conflicts.cc \
  runtime/checking/conflicts.h runtime/checking/scopes.cc \
  runtime/checking/scopes.h runtime/order/domain.cc runtime/order/domain.h \
  runtime/order/node.cc runtime/order/node.h runtime/order/tiles.cc \
  runtime/order/tiles.h runtime/cpu/executor.cc runtime/cpu/executor.h \
  runtime/cpu/grain.cc runtime/cpu/grain.h runtime/cpu/guard-cache.h \
  runtime/cpu/job-queue.h runtime/cpu/loops.cc runtime/cpu/nested-queues.cc \
  runtime/cpu/nested-queues.h runtime/cpu/starpu-hooks.cc \
  runtime/cpu/starpu-hooks.h runtime/cpu/task-graph.cc \
  runtime/cpu/task-graph.h runtime/cpu/team.cc runtime/cpu/team.h \
  runtime/cpu/wait-queue.h runtime/cpu/waits.cc runtime/nesting/family.cc \
  runtime/nesting/family.h runtime/nesting/policy.h \
  runtime/nesting/range-summary.h runtime/loops/band.cc runtime/loops/band.h \
  runtime/loops/histograms.cc runtime/loops/polyhedra.cc \
  runtime/loops/polyhedra.h runtime/loops/processor.cc \
  runtime/loops/processor.h runtime/loops/scratch.cc \
  runtime/loops/short-loops.cc runtime/loops/short-loops.h \
  runtime/loops/tile-sizes.cc runtime/loops/tile-sizes.h \
  runtime/loops/user-loop.cc runtime/loops/user-loop.h \
  runtime/loops/wavefront.cc runtime/loops/wavefront.h \
  runtime/memory/reductions.cc runtime/memory/reductions.h \
  runtime/memory/segments.cc runtime/memory/segments.h \
  runtime/memory/starpu-bridge.cc runtime/memory/starpu-bridge.h \
  runtime/devices/bounce-buffers.cc runtime/devices/bounce-buffers.h \
  runtime/devices/cuda.cc runtime/devices/device-set.cc \
  runtime/devices/device-set.h runtime/devices/device.h \
  runtime/devices/drivers.cc runtime/devices/drivers.h \
  runtime/devices/faults.cc runtime/devices/faults.h \
  runtime/devices/generated.cc runtime/devices/opencl.cc \
  runtime/devices/scratch.cc runtime/devices/scratch.h \
  runtime/devices/staging.cc runtime/devices/staging.h \
  runtime/devices/targets.cc runtime/placement/earliest-finish.cc \
  runtime/placement/earliest-finish.h runtime/placement/history-files.cc \
  runtime/placement/history.cc runtime/placement/history.h \
  runtime/placement/placement.cc runtime/placement/placement.h \
  runtime/ranks/agreement.cc runtime/ranks/agreement.h \
  runtime/ranks/directory.cc runtime/ranks/directory.h \
  runtime/ranks/distribution.cc runtime/ranks/distribution.h \
  runtime/ranks/host-uses.cc runtime/ranks/inputs.cc runtime/ranks/messages.cc \
  runtime/ranks/messages.h runtime/ranks/network.h runtime/ranks/transfers.cc \
  runtime/observation/advice.cc runtime/observation/advice.h \
  runtime/observation/automatic-waits.cc runtime/observation/automatic-waits.h \
  runtime/observation/calls.cc runtime/observation/copies.cc \
  runtime/observation/causes.cc runtime/observation/causes.h \
  runtime/observation/host-time.cc runtime/observation/host-time.h \
  runtime/observation/dependencies.cc runtime/observation/dependencies.h \
  runtime/observation/events.cc runtime/observation/events.h \
  runtime/observation/graph.cc runtime/observation/output-file.cc \
  runtime/observation/output-file.h runtime/observation/output.h \
  runtime/observation/ranks.cc runtime/observation/recorder.cc \
  runtime/observation/recorder.h runtime/observation/report.cc \
  runtime/observation/run-observer.cc runtime/observation/run-observer.h \
  runtime/observation/steps.cc runtime/observation/steps.h \
  runtime/observation/totals.cc runtime/observation/totals.h \
  runtime/observation/trace.cc runtime/observation/units.cc \
  runtime/observation/units.h runtime/api/call.h runtime/api/checks.cc \
  runtime/api/direct-calls.cc runtime/api/exceptions.cc \
  runtime/api/execution.cc runtime/api/footprints.cc runtime/api/frees.cc \
  runtime/api/guard.cc runtime/api/guard.h runtime/api/guards.cc \
  runtime/api/heap.cc runtime/api/holds.cc runtime/api/lifecycle.cc runtime/api/loops.cc \
  runtime/api/nested-calls.cc runtime/api/nested-guards.cc \
  runtime/api/process-hooks.cc runtime/api/registrations.cc \
  runtime/api/results.cc runtime/api/runtime.h runtime/api/startup.cc \
  runtime/api/submission.cc runtime/api/waits.cc

mpi_sources = \
  runtime/ranks/mpi/division.cc runtime/ranks/mpi/division.h \
  runtime/ranks/mpi/gpus.cc runtime/ranks/mpi/gpus.h \
  runtime/ranks/mpi/launcher.cc runtime/ranks/mpi/launcher.h \
  runtime/ranks/mpi/network.cc runtime/ranks/mpi/sharing.cc \
  runtime/ranks/mpi/sharing.h
