#!/bin/sh
# Runs CMake with the packages that are unpacked beside this folder. It is the first folder of the path.
root=$(dirname "$(dirname "$0")")
for folder in "$root"/usr/lib/*-linux-*; do LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}; done
export LD_LIBRARY_PATH CMAKE_PREFIX_PATH="${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$root/usr" PATH="${PATH#*:}:$root/usr/bin"
exec cmake "$@"
