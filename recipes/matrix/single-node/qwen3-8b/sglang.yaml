# One SGLang server. A row runs the variant that has its GPUs, at its own concurrency.
schema: 2
base:
  name: qwen3-8b-sglang
  model:
    path: hf:Qwen/Qwen3-8B
    container: lmsysorg/sglang:v0.5.12
    precision: bf16
  resources:
    gpu_type: gb200
    gpus_per_node: 4
  slurm:
    time_limit: "00:45:00"
  engine: sglang
  frontend:
    type: sglang
    enable_multiple_frontends: false
  roles:
    agg:
      nodes: 1
      workers: 1
      args:
        context-length: 4096
        disable-radix-cache: true
  benchmark:
    type: sa-bench
    isl: 1024
    osl: 1024
    concurrencies: [4, 8]
    num_prompts_mult: 4
    num_warmup_mult: 1
zip_override_tp:
  name: [qwen3-8b-sglang-tp2, qwen3-8b-sglang-tp4]
  roles:
    agg:
      gpus: [2, 4]
      args:
        tensor-parallel-size: [2, 4]
