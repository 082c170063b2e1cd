# SPDX-License-Identifier: GPL-3.0-or-later
CC := $(shell pkg-config --variable=gcc starpu-gcc)
CXX := $(shell pkg-config --variable=gxx starpu-gcc)
CPPFLAGS := $(shell pkg-config --cflags starpu-gcc)
LDLIBS := $(shell pkg-config --libs starpu-gcc)

all: in-c in-cxx

answer.o: CPPFLAGS += -fplugin-arg-starpu-verbose

in-c: main.o answer.o
	$(LINK.c) $^ $(LDLIBS) -o $@

in-cxx: main.cc
	$(LINK.cc) $^ $(LDLIBS) -o $@

on-ranks: ranks.c
	$(CC) $(shell pkg-config --cflags starpu-gcc-mpi) $^ \
	  $(shell pkg-config --libs starpu-gcc-mpi) -o $@
