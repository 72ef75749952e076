# Data-parallel vLLM behind Dynamo, with KV events for its router.
schema: 2
name: vllm-dynamo-disagg
model:
  path: hf:Qwen/Qwen3-30B-A3B
  container: vllm/vllm-openai:latest
  precision: bf16
resources:
  gpu_type: gb200
  gpus_per_node: 4
slurm:
  time_limit: "01:00:00"
dynamo:
  source:
    pypi: "1.4.2"
frontend:
  args:
    router-mode: kv
engine:
  type: vllm
  connector: nixl
roles:
  prefill:
    kv_events: true
    nodes: 1
    workers: 2
    args:
      tensor-parallel-size: 2
  decode:
    nodes: 2
    workers: 1
    args:
      data-parallel-size: 8
      enable-expert-parallel: true
benchmark:
  type: sa-bench
  isl: 1024
  osl: 128
  concurrencies: [4, 16]
