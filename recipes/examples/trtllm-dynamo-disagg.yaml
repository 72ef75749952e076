# TensorRT-LLM behind Dynamo. The prefill workers of a node load one after the other.
schema: 2
name: trtllm-dynamo-disagg
model:
  path: hf:Qwen/Qwen3-8B
  container: nvcr.io#nvidia/tensorrt-llm/release:latest
  precision: bf16
resources:
  gpu_type: gb200
  gpus_per_node: 4
slurm:
  time_limit: "01:00:00"
dynamo:
  install: false
engine:
  type: trtllm
  sequential_node_start: 1
roles:
  prefill:
    nodes: 1
    workers: 2
    gpus: 2
    args:
      tensor_parallel_size: 2
      max_seq_len: 4096
      cache_transceiver_config:
        backend: UCX
  decode:
    nodes: 2
    workers: 1
    args:
      tensor_parallel_size: 8
      max_seq_len: 4096
      cache_transceiver_config:
        backend: UCX
benchmark:
  type: sa-bench
  isl: 1024
  osl: 128
  concurrencies: [4, 16]
