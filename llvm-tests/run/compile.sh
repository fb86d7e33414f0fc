#!/bin/sh
# compile.sh CHIP FILE.cl [FLAG...] writes FILE.ll into the current folder, with no need of ROCm's libraries.
chip=$1 source=$2
shift 2
exec clang-22 -target amdgcn-amd-amdhsa -mcpu="$chip" -nogpulib -O2 -emit-llvm -S \
    -include "$(dirname "$0")/../../docs/examples/builtins.h" "$source" "$@"
