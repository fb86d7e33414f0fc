#!/bin/sh
# Prints all that an ELF object means, in an order that does not depend on who wrote it.
set -eu
llvm-readelf --file-header "$1" | grep -E 'ABI|Flags'
llvm-readelf --sections --wide "$1" | sed -n 's/^ *\[ *[0-9]*\] //p' |
    awk '$2 ~ /PROGBITS|NOBITS|NOTE/ { print "section", $1, $2, "size", $5, (NF == 10 ? $7 : "-"), "align", $NF }' | sort
llvm-objdump --syms "$1" | grep '^[0-9a-f]\{16\}' | sed 's/^0*\(.\)/symbol \1/' | sort
llvm-objdump --reloc --full-contents "$1" |
    awk '/^(RELOCATION RECORDS|Contents of)/ { name = $NF } name && name !~ /^\.(symtab|strtab|shstrtab|rela?\..*):/ && /^ ?[0-9a-f]/ { print name, $0 }' |
    sort --stable --key=1,1
