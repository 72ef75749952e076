# Prefill and decode workers behind Dynamo, with GPU power.
schema: 2
base:
  name: qwen3-8b-1p1d
  model:
    path: hf:Qwen/Qwen3-8B
    container: nvcr.io#nvidia/ai-dynamo/sglang-runtime:1.4.2
    precision: bf16
  resources:
    gpu_type: gb200
    gpus_per_node: 4
  slurm:
    time_limit: "00:45:00"
  engine: sglang
  dynamo:
    install: false  # The image has it.
  frontend:
    type: dynamo
    enable_multiple_frontends: false
  roles:
    prefill:
      nodes: 1
      workers: 1
      args: &engine_args
        served-model-name: Qwen/Qwen3-8B
        tensor-parallel-size: 4
        context-length: 4096
        disaggregation-transfer-backend: nixl
        disable-radix-cache: true
    decode:
      nodes: 1
      workers: 1
      args:
        <<: *engine_args
        max-running-requests: 1024
  benchmark:
    type: sa-bench
    isl: 1024
    osl: 1024
    concurrencies: [4, 16]
    num_prompts_mult: 4
    num_warmup_mult: 1
  telemetry:
    enabled: true
    collect_interval_ms: 250
override_two_decode:
  name: qwen3-8b-1p2d
  roles:
    decode:
      nodes: 2
      workers: 2
  benchmark:
    concurrencies: [32]
