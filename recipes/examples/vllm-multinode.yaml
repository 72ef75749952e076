# One vLLM server over two nodes, measured by a command of your own.
schema: 2
name: vllm-multinode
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
  type: vllm
  enable_multiple_frontends: false
engine: vllm
roles:
  agg:
    nodes: 2
    workers: 1
    args:
      tensor-parallel-size: 8
      pipeline-parallel-size: 2
benchmark:
  type: custom
  command: curl --fail --silent "http://$SRT_FRONTEND_HOST:$SRT_FRONTEND_PORT/v1/models"
