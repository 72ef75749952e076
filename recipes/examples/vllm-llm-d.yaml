# Two vLLM workers behind llm-d. The frontend's image needs `epp` and `envoy`.
schema: 2
name: vllm-llm-d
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
  type: llm-d
  enable_multiple_frontends: false
  container_image: /shared/images/llm-d.sqsh
  epp_config:
    plugins:
      - type: queue-scorer
    schedulingProfiles:
      - name: default
        plugins:
          - pluginRef: queue-scorer
engine: vllm
roles:
  agg:
    nodes: 1
    workers: 2
    gpus: 4
    args:
      tensor-parallel-size: 4
benchmark:
  type: sa-bench
  isl: 1024
  osl: 128
  concurrencies: [4, 16]
