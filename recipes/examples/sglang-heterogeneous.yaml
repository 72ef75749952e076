# Prefill and decode as two Slurm components, with the weights copied to each node and a Mooncake store.
schema: 2
name: sglang-heterogeneous
model:
  path: /shared/models/Qwen3-235B-A22B
  container: lmsysorg/sglang:latest
  precision: bf16
  stage_dir: /raid/scratch/models
resources:
  gpu_type: gb200
  gpus_per_node: 4
  het_jobs: true
slurm:
  time_limit: "01:00:00"
dynamo:
  install: false
engine: sglang
roles:
  prefill:
    nodes: 1
    workers: 1
    args:
      tensor-parallel-size: 4
      disaggregation-transfer-backend: mooncake
  decode:
    nodes: 2
    workers: 1
    args:
      tensor-parallel-size: 8
      data-parallel-size: 8
      enable-dp-attention: true
      disaggregation-transfer-backend: mooncake
services:
  - name: mooncake
    type: mooncake-master
benchmark:
  type: sa-bench
  isl: 1024
  osl: 128
  concurrencies: [4, 16]
