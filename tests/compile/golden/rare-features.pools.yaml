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
model: org/model
served_model: model
benchmarks:
  - name: main
    type: manual
    client: command
    step: ""
    setup_step: ""
    is_listed: false
    is_optional: false
    idle_limit_s: 600.0
    concurrencies: []
    search: null
    load:
      model: model
      isl: 0
      osl: 0
      random_range_ratio: 0.8
      num_prompts_mult: 10
      num_warmup_mult: 2
      request_rate: 0.0
      reuse_http_connections: false
      goodput: null
      seed: null
      prompt_mode: text
      vocab_size: 0
      tokenizer: ""
      custom_tokenizer: ""
      use_chat_template: true
      prompt_folder: ""
      dataset_path: ""
      dataset_file: ""
      profilers: []
      slow_down_urls: []
      slow_down_sleep_time: 0.0
      slow_down_wait_time: 0.0
      stall_timeout_seconds: 600.0
    labels: null
    owes_results: false
    replay_folder: ""
    most_failed_share: 0.1
    scoring: null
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
