#!/bin/sh
# Usage: relink.sh RECORD LLD SEED OUTPUT. Links a program as linker.sh has recorded, with its sections in a new order.
# Each benchmark of a program asks for the same seeds.
[ ! -f "$4" ] || exit 0
"$(cat "$1/linker")" "-B$2" "@$1/arguments" -fuse-ld=lld -o "$4.$$" -Wl,--strip-all -Wl,-O0 \
  "-Wl,--shuffle-sections=.text*=$3" "-Wl,--shuffle-sections=.rodata*=$3" && mv "$4.$$" "$4"
