# The older layout, which is read as it is. `srtctl migrate` rewrites it.
name: schema-1
model:
  path: hf:Qwen/Qwen3-8B
  container: lmsysorg/sglang:latest
  precision: bf16
resources:
  gpu_type: gb200
  prefill_nodes: 1
  prefill_workers: 1
  gpus_per_prefill: 2
  decode_nodes: 0  # Shares the prefill node.
  decode_workers: 1
dynamo:
  version: 1.4.2
backend:
  type: sglang
  decode_environment:
    SGLANG_DISAGGREGATION_WAITING_TIMEOUT: "600"
  sglang_config:
    prefill:
      tensor-parallel-size: 2
    decode:
      tensor-parallel-size: 2
benchmark:
  type: sa-bench
  isl: 1024
  osl: 128
  concurrencies: 4x16
