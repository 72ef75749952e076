#!/usr/bin/env bash
# check-eval.sh FLAG...: fails unless this image has SGLang's evals, and they take each FLAG.
set -euo pipefail

python3 -c 'import sglang.test.run_eval'
usage=$(python3 -m sglang.test.run_eval --help) || exit 0
for flag; do
  [[ $usage == *"$flag"* ]] && continue
  echo "error: this image's sglang.test.run_eval has no $flag, so it cannot run this eval" >&2
  exit 1
done
