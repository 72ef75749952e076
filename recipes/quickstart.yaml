# One prefill and one decode worker behind Dynamo, with GPU and CPU power.
# Rehearse it anywhere:  srtctl run -f recipes/quickstart.yaml --simulate
schema: 2
name: quickstart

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
    args: *engine_args

benchmark:
  type: sa-bench
  isl: 1024
  osl: 1024
  concurrencies: [4, 16, 64]

telemetry:
  enabled: true
  required: true
  collect_interval_ms: 250
  startup_timeout_seconds: 120
  dcgm_exporter:
    container_image: nvcr.io#nvidia/k8s/dcgm-exporter:4.6.0-4.8.3-distroless
    port: 9401
  cpu_power_exporter:
    source: acpi
