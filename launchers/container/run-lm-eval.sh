#!/usr/bin/env bash
# run-lm-eval.sh WORKSPACE PORT RESULTS: runs InferenceX's accuracy check, and keeps what it writes.
[[ -n ${SRTCTL_OWN_WORKSPACE-} ]] || exec bash "$(dirname "$0")/in-own-workspace.sh" "$1" "$3" "$(realpath "$0")" "$@"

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

exit "$status"
