#!/usr/bin/env bash
# keep-eval-results.sh NAME FOLDER COMMAND...: runs one of SGLang's evals, and moves its results to FOLDER as
# NAME_*. The eval leaves its results in /tmp, or in the home folder if it hands over to sgl-eval.
set -euo pipefail
name=$1 folder=$2
shift 2

started=$(mktemp)
trap 'rm -f "$started"' EXIT
status=0
"$@" || status=$?
mkdir -p "$folder"
for file in /tmp/"$name"_*; do
  if [[ -f $file && $file -nt $started ]]; then mv "$file" "$folder"; fi
done
for run in ~/.sgl_eval/sglang_run_eval/*/sgl_eval_"$name"_*; do
  if [[ $run -nt $started ]]; then mv "$run" "$folder/${run##*/sgl_eval_}"; fi
done
if ((status == 0)) && ! compgen -G "$folder/${name}_*" >/dev/null; then
  echo "error: the eval left no results" >&2
  exit 1
fi
exit "$status"
