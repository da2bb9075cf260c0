#!/bin/sh
# A provider whose machines are processes on this one. Each has a folder in $DIR/machines.
#   IDLE=true             makes machines that start no worker
#   $DIR/before-COMMAND   if there is such a file, it is run first, and may fail the call or hold it up
set -eu
mkdir -p "$DIR/machines"
echo "$1 ${PERFBOT_MACHINE:-}" >> "$DIR/calls"
[ ! -f "$DIR/before-$1" ] || sh "$DIR/before-$1"
home=$DIR/machines/${PERFBOT_MACHINE:-none}

case $1 in
  create)
    mkdir "$home" 2> /dev/null || exit 0
    cat > "$home/user-data"
    env > "$home/env"
    [ "${IDLE:-}" != true ] || exit 0
    # shellcheck disable=SC2016 # The inner shell expands them.
    TMPDIR=$home PERFBOT_CACHE_DIR=$home/cache setsid sh -c '
      cd "$TMPDIR" && echo $$ > pid || exit
      curl --fail --silent --noproxy "*" --retry 60 --retry-delay 1 --retry-all-errors --output boot.mjs \
        "$PERFBOT_SERVER_URL/api/machine/boot.mjs" && node boot.mjs
      echo stopped > state' < /dev/null > "$home/log" 2>&1 &
    ;;
  list)
    for machine in "$DIR"/machines/*; do
      [ ! -d "$machine" ] || echo "${machine##*/} $(cat "$machine/state" 2> /dev/null)"
    done
    ;;
  delete)
    [ -d "$home" ] || exit 0
    # As a system that shuts down, it gives its programs a moment.
    if [ -s "$home/pid" ] && [ ! -f "$home/state" ]; then
      group=-$(cat "$home/pid")
      for signal in TERM 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 KILL; do
        kill "-$signal" "$group" 2> /dev/null || break
        sleep 0.1
      done
    fi
    rm -rf "$home"
    ;;
  check) echo "It would start a process." ;;
esac
