#!/bin/sh
# Compiles the adapter, and precompiles GoogleTest's header. The arguments are the compiler and its flags.
# GCC uses the precompiled header only where it means the same, and else reads the one beside it.
set -eu
"$@" -O0 -c adapter.cpp
"$@" -pthread -Wl,--wrap=main -o .trial adapter.o -lgtest
mkdir -p include/gtest
echo '#include <gtest/gtest.h>' >.all.cpp
"$@" -O0 -g1 -w -pthread -x c++-header -o .header.gch .all.cpp && mv .header.gch include/gtest/gtest.h.gch
echo '#include_next <gtest/gtest.h>' >include/gtest/gtest.h
