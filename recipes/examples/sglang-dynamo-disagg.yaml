# One prefill and one decode worker behind Dynamo, with GPU and CPU power.
# Try it without a cluster: srtctl run -f recipes/examples/sglang-dynamo-disagg.yaml --simulate
schema: 2
name: sglang-dynamo-disagg
model:
  path: hf:Qwen/Qwen3-8B
  container: lmsysorg/sglang:latest
  precision: bf16
resources:
  gpu_type: gb200
  gpus_per_node: 4
slurm:
  time_limit: "01:00:00"
dynamo:
  source:
    pypi: "1.4.2"
engine: sglang
roles:
  prefill:
    nodes: 1
    workers: 1
    args: &engine
      served-model-name: Qwen/Qwen3-8B
      tensor-parallel-size: 4
      context-length: 4096
      page-size: 64
      disable-radix-cache: true
  decode:
    nodes: 1
    workers: 1
    args:
      <<: *engine
      max-running-requests: 256
benchmark:
  type: sa-bench
  isl: 1024
  osl: 128
  concurrencies: [4, 16, 64]
  num_prompts_mult: 4
  num_warmup_mult: 1
telemetry:
  enabled: true
  required: true
  collect_interval_ms: 200
  dcgm_exporter:
    container_image: nvcr.io#nvidia/k8s/dcgm-exporter:4.6.0-4.8.3-distroless
    port: 9401
  cpu_power_exporter:
    port: 9405
