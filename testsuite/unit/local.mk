# SPDX-License-Identifier: GPL-3.0-or-later

if HAVE_GTEST
check_PROGRAMS += testsuite/unit/unit-tests
endif

testsuite_unit_unit_tests_SOURCES = testsuite/unit/address-map.cc \
  testsuite/unit/dependencies.cc runtime/observation/dependencies.cc \
  runtime/observation/steps.cc testsuite/unit/domain.cc \
  runtime/order/domain.cc runtime/order/tiles.cc \
  runtime/base/byte-range.cc runtime/order/node.cc testsuite/unit/executor.cc \
  runtime/cpu/executor.cc runtime/cpu/loops.cc runtime/cpu/team.cc \
  runtime/cpu/nested-queues.cc testsuite/unit/nesting.cc \
  runtime/base/clock.cc testsuite/unit/grain.cc \
  runtime/cpu/grain.cc testsuite/unit/quota.cc runtime/process/quota.cc \
  testsuite/unit/division.cc runtime/ranks/mpi/division.cc \
  testsuite/unit/verifier.cc
testsuite_unit_unit_tests_CPPFLAGS = -I$(srcdir)/runtime -I$(srcdir)/include \
  -I$(srcdir)/plugin $(GTEST_CFLAGS)
testsuite_unit_unit_tests_LDADD = plugin/libplugin.a $(GTEST_LIBS) -ldl
