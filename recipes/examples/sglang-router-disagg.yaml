# Prefill and decode on one node, behind SGLang's router.
schema: 2
name: sglang-router-disagg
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
  type: sglang-router
  enable_multiple_frontends: false
  args:
    policy: round_robin
engine: sglang
roles:
  prefill:
    nodes: 1
    workers: 2
    gpus: 2
    args:
      tensor-parallel-size: 2
  decode:
    nodes: colocate
    workers: 1
    gpus: 4
    args:
      tensor-parallel-size: 4
benchmark:
  type: sa-bench
  isl: 1024
  osl: 128
  concurrencies: [4, 16]
