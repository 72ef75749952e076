#!/usr/bin/env bash
# start-with-fresh-data.sh CONFIGS PROGRAM DATA_FLAG WORD...
# Runs PROGRAM from CONFIGS, or else from the PATH, with an empty node-local folder as the value of DATA_FLAG.
set -euo pipefail
program=$1/$2
name=$2
flag=$3
shift 3

if [[ ! -x $program ]] && ! program=$(command -v "$name"); then
  echo "srtctl: $name is neither in the configs folder nor in the image; put a build for $(uname -m) into configs/"
  exit 127
fi

# $TMPDIR is not used, because some sites point it at shared storage that is too slow for etcd.
data=$(mktemp -d "/tmp/srtctl-$name.XXXXXX")
trap 'rm -rf "$data"' EXIT
trap 'kill -TERM $! 2>/dev/null || true; wait $!' TERM INT
"$program" "$flag" "$data" "$@" &
wait $!
