#!/usr/bin/env bash
# run-lm-eval.sh WORKSPACE PORT RESULTS: runs InferenceX's accuracy check, and keeps what it writes.
cd "$1" || exit

export EVAL_CONCURRENT_REQUESTS=${EVAL_CONC:-${EVAL_CONCURRENT_REQUESTS:-256}}
export IS_MULTINODE=${IS_MULTINODE:-true} CONC=${CONC:-$EVAL_CONCURRENT_REQUESTS}
export TP=${TP:-${PREFILL_TP:-1}} EP_SIZE=${EP_SIZE:-${PREFILL_EP:-1}}
export DP_ATTENTION=${DP_ATTENTION:-${PREFILL_DP_ATTN:-false}}
export PREFILL_DP_ATTENTION=${PREFILL_DP_ATTENTION:-${PREFILL_DP_ATTN:-false}}
export DECODE_DP_ATTENTION=${DECODE_DP_ATTENTION:-${DECODE_DP_ATTN:-false}}

# shellcheck source=/dev/null
source benchmarks/benchmark_lib.sh || exit
run_eval --framework lm-eval --port "$2"
status=$?
append_lm_eval_summary

mkdir -p "$3"
find . -maxdepth 1 \( -name meta_env.json -o -name 'results*.json' -o -name 'sample*.jsonl' \) -exec cp {} "$3" \;
exit "$status"
