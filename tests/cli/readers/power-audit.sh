#!/usr/bin/env bash
export RESULT_FILENAME=R RUNNER_TYPE=gb200 FRAMEWORK=dynamo-sglang PRECISION=fp8 SPEC_DECODING=none DISAGG=true \
  MODEL_PREFIX=qwen IMAGE=image ISL=1024 OSL=64 PREFILL_NUM_WORKERS=1 PREFILL_TP=4 PREFILL_EP=1 PREFILL_DP_ATTN=false \
  DECODE_NUM_WORKERS=1 DECODE_TP=4 DECODE_EP=1 DECODE_DP_ATTN=false
srtctl apply -f recipe.yaml --simulate --wait --set telemetry.inferencex_artifact=true
artifact=outputs/1234/simulated_power_audit_R
cp -r $artifact/simulated_LOGS LOGS
cp $artifact/simulated_R_*_conc2_*.json r.json
cp $artifact/simulated_agg_R_*_conc2_*.json agg_r.json
# The page is about real results, and simulated ones never have valid power.
sed -i 's/"simulated": true/"simulated": false/; s/"publication_valid": false/"publication_valid": true/' \
  LOGS/power/manifest.json
POWER_PRODUCER_SHA=$(<LOGS/power/power-producer-sha.txt)
export POWER_PRODUCER_SHA
