#!/bin/sh
# Notes a link's folder and arguments in a new file of the folder $1, and runs it.
printf '%s\0' "$PWD" "$@" >"$(mktemp "$1/XXXXXXXX")"
shift
exec "$@"
