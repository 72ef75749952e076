# ATOM on AMD GPUs. The cluster file must set `visible_devices_env`; see launchers/clusters/amd.yaml.
schema: 2
name: atom-atomesh-disagg
model:
  path: hf:Qwen/Qwen3-8B
  container: rocm/atom:latest
  precision: bf16
resources:
  gpu_type: mi355x
  gpus_per_node: 8
slurm:
  time_limit: "01:00:00"
frontend:
  type: atomesh
  enable_multiple_frontends: false
engine:
  type: atom
  mooncake_protocol: rdma
roles:
  prefill:
    nodes: 1
    workers: 1
    args:
      kv_cache_dtype: fp8
  decode:
    nodes: 1
    workers: 1
    args:
      kv_cache_dtype: fp8
benchmark:
  type: sa-bench
  isl: 1024
  osl: 128
  concurrencies: [4, 16]
