# A grid: each combination is a job.
schema: 2
name: sweep
model:
  path: hf:Qwen/Qwen3-8B
  container: lmsysorg/sglang:latest
  precision: bf16
resources:
  gpu_type: h200
  gpus_per_node: 8
slurm:
  time_limit: "01:00:00"
sweep:
  tp: [2, 4, 8]
  chunk: [4096, 16384]
frontend:
  type: sglang
  enable_multiple_frontends: false
engine: sglang
roles:
  agg:
    nodes: 1
    workers: 1
    gpus: "{tp}"
    args:
      tensor-parallel-size: "{tp}"
      chunked-prefill-size: "{chunk}"
benchmark:
  type: sa-bench
  isl: 1024
  osl: 128
  concurrencies: [4, 16]
