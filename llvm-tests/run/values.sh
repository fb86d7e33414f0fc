#!/bin/sh
# values.sh TYPE FILE.npy prints the file's header, then its values on one line. TYPE is one of od's, such as d4.
head -n 1 "$2" | tail -c +11
tail -n +2 "$2" | od -An -v -w65536 -t "$1"
