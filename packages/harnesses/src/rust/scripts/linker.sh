#!/bin/sh
# Links for rustc, and keeps the arguments and the temporary files, with which the program can be linked again.
out=$(dirname "$PERFBOT_LINK") count=0 previous=''
for argument; do
  kept=$argument
  case $argument in
    "$out"/lib*-*.rlib) ;;
    # A library that is a cdylib too has no hash in its name, so a build with other features takes its place.
    "$out"/*.o | "$out"/*.rlib)
      count=$((count + 1))
      kept=$PERFBOT_LINK/$count.${argument##*.}
      ln "$argument" "$kept" || exit
      ;;
  esac
  [ "$argument" = -o ] || [ "$previous" = -o ] || printf '%s\n' "$kept"
  previous=$argument
done > "$PERFBOT_LINK/lines"
sed "s/[\\\\\"' ]/\\\\&/g" "$PERFBOT_LINK/lines" > "$PERFBOT_LINK/arguments"
printf %s "$PERFBOT_LINKER" > "$PERFBOT_LINK/linker"
exec "$PERFBOT_LINKER" "$@"
