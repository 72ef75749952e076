variant: override_pools
name: rare_pools
job_directory: /site/outputs/7
nodes: 2
gpus_per_node: 4
sbatch:
  job-name: rare_pools
  output: "/site/outputs/%j/logs/sweep_%j.log"
  nodes: "2"
  ntasks: "2"
  ntasks-per-node: "1"
  gpus-per-node: "4"
  segment: "2"
  time: "01:00:00"
time_limit_s: 3600.0
environment:
  SRTCTL_SOURCE_DIR: /site
  SRTCTL_OUTPUT_DIR: /site/outputs/7
steps:
  - name: ray-0
    role: ray
    nodes: [n0]
    ports:
      dashboard: 8265
      gcs: 6379
    image: engine.sqsh
    mounts: ["/site/outputs/7/logs:/logs", "/site/outputs/7/runtime:/srtctl", "/site/configs:/configs"]
    argv: "ray start --block --node-ip-address 10.0.0.0 --num-gpus 4 --head --port 6379 --dashboard-host 0.0.0.0 --dashboard-port 8265"
    log: service_ray_n0.out
    ready:
      - kind: log
        pattern: "Ray runtime started"
    timeout_s: 120.0
    stop_grace_s: 30.0
  - name: ray-1
    role: ray
    index: 1
    nodes: [n1]
    image: engine.sqsh
    argv: "ray start --block --node-ip-address 10.0.0.1 --num-gpus 4 --address 10.0.0.0:6379"
    log: service_ray_n1.out
    after: [ray-0]
    ready:
      - kind: log
        pattern: "Ray runtime started"
    timeout_s: 120.0
    stop_grace_s: 30.0
  - name: train.fetch
    role: train.fetch
    nodes: [n0]
    mounts: []
    argv: "bash /site/outputs/7/runtime/fetch-source.sh /repositories/train v1 /site/outputs/7/logs/services/train/src"
    log: service_train.fetch.out
    stage: prepare
    lifetime: task
    timeout_s: 1800.0
    stop_grace_s: 30.0
  - name: train.build
    role: train.build
    nodes: [n0]
    image: engine.sqsh
    preamble: "cd /logs/services/train/src/app"
    argv: make
    log: service_train.build.out
    stage: prepare
    after: [train.fetch]
    lifetime: task
    timeout_s: 1800.0
    stop_grace_s: 30.0
  - name: train-0
    role: train
    nodes: [n0]
    image: engine.sqsh
    preamble: "cd /logs/services/train/src/app"
    argv: "train --rank=0 --peers=10.0.0.0,10.0.0.1"
    log: service_train_n0.out
    after: [ray-0, ray-1]
    lifetime: terminal
    stop_grace_s: 30.0
  - name: train-1
    role: train
    index: 1
    nodes: [n1]
    image: engine.sqsh
    preamble: "cd /logs/services/train/src/app"
    argv: "train --rank=1 --peers=10.0.0.0,10.0.0.1"
    log: service_train_n1.out
    after: [ray-0, ray-1]
    lifetime: terminal
    stop_grace_s: 30.0
health:
  frontend: none
workload:
  type: manual
  served_model: model
metadata:
  model:
    path: "hf:org/model"
    container: engine.sqsh
    precision: fp8
  resources:
    gpu_type: gb200
    gpus_per_node: 4
    prefill_nodes: null
    prefill_workers: null
    gpus_per_prefill: null
    decode_nodes: null
    decode_workers: null
    gpus_per_decode: null
    agg_nodes: null
    agg_workers: null
    gpus_per_agg: null
  backend_type: sglang
  frontend_type: none
  benchmark:
    type: manual
    isl: null
    osl: null
