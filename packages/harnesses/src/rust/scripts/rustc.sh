#!/bin/sh
# Cargo starts rustc through this. So the repository's own flags, its lock file and its sources of crates all stay as they are.
here=$(dirname "$0")
crate='' source='' out='' target='' suffix='' linker=cc level=0 previous=''
is_own=1 is_test='' has_units='' has_lines=''
for argument; do
  case $previous in
    --crate-name) crate=$argument ;;
    --out-dir) out=$argument ;;
    --target) target=$argument ;;
  esac
  case ${argument#-C} in
    --cap-lints*) is_own='' ;;
    --test) is_test=1 ;;
    extra-filename=*) suffix=${argument#*=} ;;
    linker=*) linker=${argument#*=} ;;
    opt-level=*) level=${argument#*=} ;;
    codegen-units=*) has_units=1 ;;
    debuginfo=[12]) has_lines=1 ;;
    *src/lib.rs) source=$argument ;;
  esac
  previous=$argument
done
# Cargo and build scripts also ask rustc what it can do.
case "$*" in *--emit=dep-info*--out-dir*) ;; *) exec "$@" ;; esac

# Unrelated code must neither move a loop within its cache lines, nor decide which functions are optimised together.
set -- "$@" -Cllvm-args=-align-all-functions=6
if [ "$is_own" ]; then
  # A new compiler's warnings must not fail an old commit.
  set -- "$@" --cap-lints=allow
  [ "$has_units" ] || set -- "$@" -Ccodegen-units=1
  # Profiles name inlined functions by this.
  [ "$has_lines" ] || set -- "$@" -Cdebuginfo=1
fi

if [ "$is_test" ] || [ "${CARGO_TARGET_TMPDIR:-}" ]; then
  export PERFBOT_LINKER="$linker" PERFBOT_LINK="$out/$crate$suffix.link"
  # From a linker's name, rustc tells which arguments it takes.
  recorder=$PERFBOT_LINK/bin/$(basename "$linker")
  rm -rf "$PERFBOT_LINK" && mkdir -p "$PERFBOT_LINK/bin" && cp "$here/linker.sh" "$recorder" && chmod +x "$recorder" || exit
  set -- "$@" "-Clinker=$recorder" -Cstrip=none
  [ "$is_test" ] || exec "$@"

  # Only a nightly compiler would take #[bench].
  export RUSTC_BOOTSTRAP=1
  [ -z "${PERFBOT_RUST_STOCK:-}" ] || exec "$@"
  stand_in=$out/libperfbot_test.rlib
  if [ ! -f "$stand_in" ]; then
    "$1" "$here/../runner/libtest.rs" --crate-name=perfbot_test --crate-type=rlib --edition=2018 --cap-lints=allow \
      "-Copt-level=$level" -Ccodegen-units=1 ${target:+"--target=$target"} --out-dir="$PERFBOT_LINK" &&
      ln "$PERFBOT_LINK/libperfbot_test.rlib" "$stand_in"
  fi 2> "$PERFBOT_LINK/log"
  # What doesn't compile with the stand-in gets libtest itself, and runs in whole launches.
  "$@" --extern "test=$stand_in" 2>> "$PERFBOT_LINK/log" || exec "$@"
  exit
fi

case ${PERFBOT_RUST_STOCK:-}${CARGO_PKG_NAME:-}:$source in
  criterion:?* | codspeed-criterion-compat-walltime:?*) ;;
  *) exec "$@" ;;
esac

copy=$out/$crate$suffix.src
compile_copy() {
  rm -rf "$copy" && cp -RL "$(dirname "$source")" "$copy" && cp -R "$here/../runner" "$copy/perfbot" && chmod -R u+w "$copy" || return
  for file in lib.rs bencher.rs analysis/mod.rs; do
    [ ! -f "$copy/$file" ] || sed -E -f "$here/criterion.sed" "$(dirname "$source")/$file" > "$copy/$file"
  done
  printf '\n#[path = "perfbot/criterion.rs"]\nmod perfbot;\n' >> "$copy/lib.rs"
  # Cargo would take new files for changed ones.
  find "$copy" -type f -exec touch -t 200101010000 {} +
  for argument; do
    shift
    [ "$argument" != "$source" ] || argument=$copy/lib.rs
    set -- "$@" "$argument"
  done
  RUSTC_BOOTSTRAP=1 "$@" '-Zcrate-attr=feature(specialization)' -Awarnings
}
# A release that doesn't compile with the runner is compiled as it is, and runs in whole launches.
compile_copy "$@" 2> "$copy.log" || exec "$@"
