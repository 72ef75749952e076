# SGLang's own gRPC server, registered with Dynamo by a sidecar.
schema: 2
name: sglang-sidecar
model:
  path: hf:Qwen/Qwen3-8B
  container: lmsysorg/sglang:latest
  precision: bf16
resources:
  gpu_type: h200
  gpus_per_node: 8
slurm:
  time_limit: "01:00:00"
dynamo:
  install: false
  sidecar: true
engine: sglang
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
