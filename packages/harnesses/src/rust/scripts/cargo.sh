#!/bin/sh
# Usage, at the root of a checkout: cargo.sh SCRATCH FOLDER TARGET [SOURCE VENDORED HASH]... -- ARGUMENTS...
# Cargo's messages go to descriptor 4, and the end of what else it says follows them.
set -e
own=$PWD/.perfbot/rust scratch=$1 folder=$2 target=$3
shift 3
mkdir -p "$own"
[ -f "$own/.gitignore" ] || echo '*' > "$own/.gitignore"

# An image's home can't be written to, and the scratch folder is thrown away.
home=${CARGO_HOME:-$HOME/.cargo}
if [ "${home#"$scratch"/}" != "$home" ] || ! mkdir -p "$home" 2> /dev/null || [ ! -w "$home" ]; then
  mkdir -p "$own/home"
  [ ! -f "$home/config.toml" ] || cp -p "$home/config.toml" "$own/home"
  home=$own/home
fi

# Cargo compiles a crate again when its path changes, so vendored ones get a place that depends only on their content.
while [ "$1" != -- ]; do
  copy=$home/perfbot-vendored/$3
  if [ ! -d "$copy" ]; then
    mkdir -p "$home/perfbot-vendored"
    find "$home/perfbot-vendored" -mindepth 1 -maxdepth 1 -mtime +30 -exec rm -rf {} +
    cp -R "./$2" "$copy.$$"
    [ -d "$copy" ] || mv "$copy.$$" "$copy"
    rm -rf "$copy.$$"
  fi
  touch "$copy"
  set -- "$@" --config "source.$1.directory='$copy'"
  shift 3
done
shift

if [ ! -d "$scratch/rust" ]; then
  cp -R "$(dirname "$0")/.." "$scratch/rust"
  chmod +x "$scratch/rust/scripts/rustc.sh"
fi
# A pin has set this. Without one, rustup would install what else a toolchain file lists, which an image doesn't allow.
RUSTUP_TOOLCHAIN=${RUSTUP_TOOLCHAIN:-$(cd / && rustc --print sysroot)}
export RUSTUP_TOOLCHAIN CARGO_HOME="$home" RUSTC_WRAPPER="$scratch/rust/scripts/rustc.sh" CARGO_TERM_COLOR=never
export CARGO_TARGET_DIR="$own/$target" CARGO_BUILD_BUILD_DIR="$own/$target" CARGO_INCREMENTAL=0

cd "./$folder"
cargo "$@" --message-format=json 2>&1 >&4 | tee "$scratch/cargo.log" >&2
printf '\0' >&4
grep -Ev '^ +(Compiling|Download(ing|ed)|Adding|Locking|Updating) ' "$scratch/cargo.log" | tail -n 60 >&4
