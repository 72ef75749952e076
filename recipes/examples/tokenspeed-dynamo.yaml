# TokenSpeed behind Dynamo.
schema: 2
name: tokenspeed-dynamo
model:
  path: hf:Qwen/Qwen3-8B
  container: /shared/images/tokenspeed.sqsh
  precision: bf16
resources:
  gpu_type: b200
  gpus_per_node: 8
slurm:
  time_limit: "01:00:00"
dynamo:
  install: false
engine: tokenspeed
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
