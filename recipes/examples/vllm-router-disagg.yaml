# vLLM prefill and decode behind vllm-router. A worker that fails is started again.
schema: 2
name: vllm-router-disagg
model:
  path: hf:Qwen/Qwen3-8B
  container: vllm/vllm-openai:latest
  precision: bf16
resources:
  gpu_type: h200
  gpus_per_node: 8
slurm:
  time_limit: "01:00:00"
frontend:
  type: vllm-router
  enable_multiple_frontends: false
engine: vllm
roles:
  prefill:
    nodes: 1
    workers: 1
    gpus: 4
    args:
      tensor-parallel-size: 4
  decode:
    nodes: colocate
    workers: 1
    gpus: 4
    args:
      tensor-parallel-size: 4
    restart: on-failure
benchmark:
  type: sa-bench
  isl: 1024
  osl: 128
  concurrencies: [4, 16]
