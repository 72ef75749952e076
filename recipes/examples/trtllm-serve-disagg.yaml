# TensorRT-LLM with its own disaggregated server.
schema: 2
name: trtllm-serve-disagg
model:
  path: hf:Qwen/Qwen3-8B
  container: nvcr.io#nvidia/tensorrt-llm/release:latest
  precision: bf16
resources:
  gpu_type: h200
  gpus_per_node: 8
slurm:
  time_limit: "01:00:00"
frontend:
  type: trtllm_serve
  enable_multiple_frontends: false
engine: trtllm
roles:
  prefill:
    nodes: 1
    workers: 1
    gpus: 4
    args:
      tensor_parallel_size: 4
      max_seq_len: 4096
      cache_transceiver_config:
        backend: UCX
  decode:
    nodes: colocate
    workers: 1
    gpus: 4
    args:
      tensor_parallel_size: 4
      max_seq_len: 4096
      cache_transceiver_config:
        backend: UCX
benchmark:
  type: sa-bench
  isl: 1024
  osl: 128
  concurrencies: [4, 16]
