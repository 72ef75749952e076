# Variants of one recipe. Pick one with FILE:override_eager or FILE:zip_override_size[0].
schema: 2
base:
  name: overrides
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
      nodes: 1
      workers: 1
      gpus: 8
      args:
        tensor-parallel-size: 8
  benchmark:
    type: sa-bench
    isl: 1024
    osl: 128
    concurrencies: [4, 16]
override_eager:
  roles:
    agg:
      args:
        enforce-eager: true
zip_override_size:
  roles:
    agg:
      gpus: [2, 4]
      args:
        tensor-parallel-size: [2, 4]
