# Four small workers behind the smg gateway.
schema: 2
name: sglang-smg
model:
  path: hf:Qwen/Qwen3-8B
  container: lmsysorg/sglang:latest
  precision: bf16
resources:
  gpu_type: h200
  gpus_per_node: 8
slurm:
  time_limit: "01:00:00"
frontend:
  type: smg
  enable_multiple_frontends: false
engine: sglang
roles:
  agg:
    nodes: 1
    workers: 4
    gpus: 2
    args:
      tensor-parallel-size: 2
benchmark:
  type: sa-bench
  isl: 1024
  osl: 128
  concurrencies: [4, 16]
