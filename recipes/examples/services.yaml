# Host commands before and after the job, and a program of your own on a node of its own.
schema: 2
name: services
model:
  path: hf:Qwen/Qwen3-8B
  container: lmsysorg/sglang:latest
  precision: bf16
resources:
  gpu_type: h200
  gpus_per_node: 8
slurm:
  time_limit: "01:00:00"
frontend:
  type: sglang
  enable_multiple_frontends: false
engine: sglang
roles:
  agg:
    nodes: 1
    workers: 1
    args:
      tensor-parallel-size: 8
host_setup:
  nodes: workers
  commands:
    - nvidia-smi --query --display=CLOCK
  teardown:
    - nvidia-smi --query --display=ECC
services:
  - name: files
    nodes: 1
    command: [python3, -m, http.server, "8090", --bind, "{node_ip}", --directory, /logs]
    start: before_workers
    critical: true
    readiness:
      http: {port: 8090, path: /}
benchmark:
  type: sa-bench
  isl: 1024
  osl: 128
  concurrencies: [4, 16]
