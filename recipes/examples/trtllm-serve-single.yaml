# One TensorRT-LLM server, which takes the requests itself.
schema: 2
name: trtllm-serve-single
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
  agg:
    nodes: 1
    workers: 1
    args:
      tensor_parallel_size: 8
      max_seq_len: 4096
benchmark:
  type: sa-bench
  isl: 1024
  osl: 128
  concurrencies: [4, 16]
