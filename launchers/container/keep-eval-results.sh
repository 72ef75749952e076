#!/usr/bin/env bash
# keep-eval-results.sh NAME FOLDER COMMAND...: runs one of SGLang's evals, which leaves its results in /tmp as NAME_*,
# and moves those to FOLDER.
set -euo pipefail
name=$1 folder=$2
shift 2

started=$(mktemp)
trap 'rm -f "$started"' EXIT
status=0
"$@" || status=$?
mkdir -p "$folder"
find /tmp -maxdepth 1 -type f -name "${name}_*" -newer "$started" -exec mv -t "$folder" {} +
if ((status == 0)) && ! compgen -G "$folder/${name}_*" >/dev/null; then
  echo "error: the eval left no results" >&2
  exit 1
fi
exit "$status"
