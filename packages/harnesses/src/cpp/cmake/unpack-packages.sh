#!/bin/sh
# Unpacks packages of the system's own distribution, with what they need, in the folder $1. It needs no root.
set -eu
root=$PWD/$1 state=$(mktemp -d)
shift
mkdir -p "$root/bin" "$state/lists/partial" "$state/archives/partial"
apt() {
  program=$1
  shift
  "$program" -qq -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state" -o Debug::NoLocking=1 "$@"
}
apt apt-get update
# These find their other parts beside themselves, so those must come too, even if they are installed.
for part in $(apt apt-cache depends "$@" | sed -nE 's/^ *Depends: ((cmake|libbenchmark).*)/\1/p'); do set -- "$@" "$part"; done
apt apt-get install --yes --download-only --no-install-recommends --reinstall "$@"
for package in "$state"/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done
rm -rf "$root/usr/share/doc" "$root/usr/share/man" "$root/usr/bin/ctest" "$root/usr/bin/cpack"
cp "$(dirname "$0")/unpacked-cmake.sh" "$root/bin/cmake"
chmod 755 "$root/bin/cmake"
