#!/bin/sh
# Usage: same-object.sh TRIPLE CHIP FILE [FLAGS]. Compiles FILE to out.o and out.s, checks that llvm-mc
# assembles the text to the same object, and describes that object. llvm-mc gets the FLAGS too.
set -eu
triple=$1 chip=$2 file=$3
shift 3
amdgcn-lower -mtriple="$triple" -mcpu="$chip" "$@" "$file" -filetype=obj -o out.o
amdgcn-lower -mtriple="$triple" -mcpu="$chip" "$@" "$file" -o out.s
llvm-mc -triple="$triple" -mcpu="$chip" "$@" -filetype=obj out.s -o assembled.o
sh "$(dirname "$0")/describe-object.sh" out.o > out.txt
sh "$(dirname "$0")/describe-object.sh" assembled.o | diff out.txt - >&2
cat out.txt
