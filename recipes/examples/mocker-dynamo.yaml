# Dynamo's mock engine, to try a cluster's images and network without loading weights.
schema: 2
name: mocker-dynamo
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
  source:
    pypi: "1.4.2"
  request_plane: nats
engine:
  type: mocker
  speedup_ratio: 10
roles:
  agg:
    nodes: 1
    workers: 2
benchmark:
  type: sa-bench
  isl: 1024
  osl: 128
  concurrencies: [4, 16]
