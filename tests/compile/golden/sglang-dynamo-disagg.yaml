name: sglang-dynamo-disagg
job_directory: /site/outputs/7
nodes: 2
gpus_per_node: 4
sbatch:
  job-name: sglang-dynamo-disagg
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
  - name: etcd
    role: etcd
    nodes: [n0]
    ports:
      client: 2379
      peer: 2380
    image: "lmsysorg/sglang:latest"
    mounts: ["/site/outputs/7/logs:/logs", "/site/outputs/7/runtime:/srtctl", "/site/configs:/configs"]
    argv: "bash /srtctl/start-with-fresh-data.sh /configs etcd --data-dir --listen-client-urls http://0.0.0.0:2379 --advertise-client-urls http://10.0.0.0:2379 --listen-peer-urls http://127.0.0.1:2380"
    log: service_etcd.out
    ready:
      - address: "10.0.0.0"
        port: 2379
    timeout_s: 300.0
    stop_grace_s: 30.0
    params:
      port: 2379
  - name: prefill-0
    kind: worker
    role: prefill
    rank: 0
    nodes: [n0]
    gpus: [0, 1, 2, 3]
    ports:
      sys: 7500
      nccl: 17500
      bootstrap: 7200
    other_ports: [6100]
    image: "lmsysorg/sglang:latest"
    srun_options:
      export: "ALL,ENROOT_REMAP_ROOT=yes"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7500"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
    before: [[bash, /srtctl/install-dynamo.sh, /configs/dynamo-wheels, release, "1.4.2"]]
    argv: "python3 -m dynamo.sglang --model-path Qwen/Qwen3-8B --served-model-name Qwen/Qwen3-8B --host 0.0.0.0 --port 6100 --nccl-port 17500 --disaggregation-mode prefill --disaggregation-bootstrap-port 7200 --request-plane tcp --context-length 4096 --disable-radix-cache --page-size 64 --tensor-parallel-size 4"
    log: n0_prefill_w0.out
    after: [etcd]
    dynamo:
      version: "1.4.2"
  - name: decode-0
    kind: worker
    role: decode
    rank: 0
    nodes: [n1]
    gpus: [0, 1, 2, 3]
    ports:
      sys: 7501
      nccl: 17501
    other_ports: [6100]
    image: "lmsysorg/sglang:latest"
    srun_options:
      export: "ALL,ENROOT_REMAP_ROOT=yes"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7501"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
    before: [[bash, /srtctl/install-dynamo.sh, /configs/dynamo-wheels, release, "1.4.2"]]
    argv: "python3 -m dynamo.sglang --model-path Qwen/Qwen3-8B --served-model-name Qwen/Qwen3-8B --host 0.0.0.0 --port 6100 --nccl-port 17501 --disaggregation-mode decode --request-plane tcp --context-length 4096 --disable-radix-cache --max-running-requests 256 --page-size 64 --tensor-parallel-size 4"
    log: n1_decode_w0.out
    after: [etcd]
    dynamo:
      version: "1.4.2"
  - name: nginx
    kind: proxy
    role: nginx
    nodes: [n0]
    ports:
      http: 8000
    image: "nginx:1.27.4"
    srun_options:
      container-remap-root: ""
    shell: false
    argv: "nginx -c /logs/nginx.conf -g 'daemon off;'"
    log: n0_nginx.out
  - name: frontend-0
    kind: frontend
    role: dynamo
    nodes: [n1]
    ports:
      http: 8180
    mpi: pmix
    image: "lmsysorg/sglang:latest"
    srun_options:
      export: "ALL,ENROOT_REMAP_ROOT=yes"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
    before: [[bash, /srtctl/install-dynamo.sh, /configs/dynamo-wheels, release, "1.4.2"]]
    argv: "python3 -m dynamo.frontend --http-port=8180"
    log: n1_frontend_0.out
    after: [etcd]
    dynamo:
      version: "1.4.2"
  - name: dcgm-exporter
    kind: exporter
    role: dcgm
    nodes: [n0, n1]
    ports:
      metrics: 9401
    ntasks: 2
    image: "nvcr.io#nvidia/k8s/dcgm-exporter:4.6.0-4.8.3-distroless"
    shell: false
    argv: "dcgm-exporter --collect-interval=100 --address :9401 -f /srtctl/dcgm-counters-noprof.csv"
    log: telemetry_dcgm_exporter.out
    on_failure: warn
  - name: cpu-exporter
    kind: exporter
    role: cpu
    nodes: [n0, n1]
    ports:
      metrics: 9405
    ntasks: 2
    mounts: []
    shell: false
    argv: "/site/outputs/7/runtime/bin/srtctl exporter cpu --port 9405 --source auto"
    log: telemetry_cpu_exporter.out
    on_failure: warn
  - name: benchmark-setup
    kind: hook
    role: benchmark-setup
    nodes: [n0]
    image: "lmsysorg/sglang:latest"
    argv: "python3 /srtctl/prepare_prompts.py --tokenizer=Qwen/Qwen3-8B --isl=1024 --osl=128 --range-ratio=0.8 --output=/srtctl/scratch/prompts --chat-template 2_1 1_4 0_16 1_16 0_64 1_64 0_256"
    log: benchmark_setup.out
    lifetime: task
  - name: benchmark
    kind: benchmark
    role: sa-bench
    nodes: [n0]
    mounts: []
    env:
      SRT_PREFILL_IPS: "10.0.0.0"
      SRT_PREFILL_ENDPOINTS: "10.0.0.0:7500"
      SRT_DECODE_IPS: "10.0.0.1"
      SRT_DECODE_ENDPOINTS: "10.0.0.1:7501"
      SRTCTL_FRONTEND_TYPE: dynamo
      SRT_FRONTEND_HOST: "10.0.0.0"
      SRT_FRONTEND_PORT: "8000"
      SRT_GPUS_PER_NODE: "4"
      SRT_BENCHMARK_TYPE: sa-bench
      SRT_LOG_DIR: /site/outputs/7/logs
      SRTCTL_BIN: /site/outputs/7/runtime/bin/srtctl
      SRT_WORKER_NODES: "n0,n1"
      SRT_SERVICE_ETCD_NODES: n0
      SRT_SERVICE_ETCD_IPS: "10.0.0.0"
      SRT_SERVICE_ETCD_NODE_COUNT: "1"
      SRT_MEASUREMENT_WINDOW_DIR: /site/outputs/7/logs/power/windows
    argv: "/site/outputs/7/runtime/bin/srtctl bench --job /site/outputs/7"
    log: benchmark.out
    echo_log: true
    stage: measure
    lifetime: task
    params:
      model: Qwen/Qwen3-8B
      isl: 1024
      osl: 128
      random_range_ratio: 0.8
      num_prompts_mult: 4
      num_warmup_mult: 1
      reuse_http_connections: false
      prompt_mode: text
      vocab_size: 0
      tokenizer: Qwen/Qwen3-8B
      use_chat_template: true
      prompt_folder: /site/outputs/7/runtime/scratch/prompts
      slow_down_sleep_time: 0.0
      slow_down_wait_time: 0.0
      stall_timeout_seconds: 600.0
      concurrencies: [4, 16, 64]
      req_rate: inf
      dataset_name: random
      disaggregated: true
      total_gpus: 8
      prefill_gpus: 4
      decode_gpus: 4
file_texts:
  nginx.conf: |
    user root;
    worker_processes auto;
    pid /tmp/srtctl-nginx-7.pid;
    error_log stderr warn;
    events {
      worker_connections 65535;
    }
    http {
      access_log off;
      client_max_body_size 45m;
      client_body_buffer_size 1m;
      keepalive_timeout 600s;
      keepalive_requests 1000000;
      client_body_temp_path /tmp/srtctl-nginx-7-body;
      proxy_temp_path /tmp/srtctl-nginx-7-proxy;
      fastcgi_temp_path /tmp/srtctl-nginx-7-fastcgi;
      uwsgi_temp_path /tmp/srtctl-nginx-7-uwsgi;
      scgi_temp_path /tmp/srtctl-nginx-7-scgi;
      upstream frontends {
        server 10.0.0.1:8180 max_fails=0;
        keepalive 512;
        keepalive_timeout 600s;
      }
      server {
        listen 8000 backlog=65535;
        location / {
          proxy_pass http://frontends;
          proxy_http_version 1.1;
          proxy_set_header Connection "";
          proxy_buffering off;
          proxy_read_timeout 24h;
          proxy_send_timeout 24h;
        }
      }
    }
health:
  node: n0
  address: "10.0.0.0"
  port: 8000
  frontend: dynamo
  prefill: 1
  decode: 1
  probes:
    - kind: http
      address: "10.0.0.1"
      port: 8180
      path: /health
      counts:
        - label: "prefill worker"
          at_least: 1
          paths: [instances]
          where:
            endpoint: [generate]
            component: [prefill]
        - label: "decode worker"
          at_least: 1
          paths: [instances]
          where:
            endpoint: [generate]
            component: [decode, tensorrt_llm, backend]
    - kind: http
      address: "10.0.0.1"
      port: 8180
      path: /v1/completions
      body: '{"model": "Qwen/Qwen3-8B", "prompt": "The capital of France is", "max_tokens": 4}'
    - kind: http
      address: "10.0.0.0"
      port: 8000
      path: /v1/completions
      body: '{"model": "Qwen/Qwen3-8B", "prompt": "The capital of France is", "max_tokens": 4}'
model: Qwen/Qwen3-8B
served_model: Qwen/Qwen3-8B
benchmarks:
  - name: main
    type: sa-bench
    client: native
    step: benchmark
    setup_step: benchmark-setup
    is_listed: false
    is_optional: false
    idle_limit_s: 600.0
    concurrencies: [4, 16, 64]
    search: null
    load:
      model: Qwen/Qwen3-8B
      isl: 1024
      osl: 128
      random_range_ratio: 0.8
      num_prompts_mult: 4
      num_warmup_mult: 1
      request_rate: 0.0
      reuse_http_connections: false
      goodput: null
      seed: null
      prompt_mode: text
      vocab_size: 0
      tokenizer: Qwen/Qwen3-8B
      custom_tokenizer: ""
      use_chat_template: true
      prompt_folder: /site/outputs/7/runtime/scratch/prompts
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
activity:
  pages:
    - step: prefill-0
      node: n0
      port: 7500
      path: /metrics
    - step: decode-0
      node: n1
      port: 7501
      path: /metrics
    - step: frontend-0
      node: n1
      port: 8180
      path: /metrics
  request_gauges: ["sglang:num_running_reqs", "sglang:num_queue_reqs", "sglang:num_decode_prealloc_queue_reqs", dynamo_frontend_inflight_requests]
  waiting_gauges: ["sglang:num_queue_reqs", "sglang:num_decode_prealloc_queue_reqs"]
  kv_gauges: ["sglang:token_usage"]
  batch_limits:
    decode: 256
telemetry:
  required: true
  storage_subdir: power
  interval_s: 0.2
  request_timeout_s: 2.0
  startup_timeout_s: 30.0
  clock_sync_check: true
  gpu:
    steps: [dcgm-exporter]
    port: 9401
  mapping:
    index_label: gpu
    identity_label: UUID
    instance_labels: [GPU_I_ID, GPU_I_PROFILE]
    power_metric: DCGM_FI_DEV_POWER_USAGE
    power_scope: gpu_device_board_as_reported_by_dcgm
    utilization_metric: DCGM_FI_DEV_GPU_UTIL
    sm_active_metric: DCGM_FI_PROF_SM_ACTIVE
    temperature_metric: DCGM_FI_DEV_GPU_TEMP
  samples_version: 3
  inferencex_artifact: false
  cpu:
    steps: [cpu-exporter]
    port: 9405
  cpu_log: null
  engine_metrics: null
metadata:
  model:
    path: "hf:Qwen/Qwen3-8B"
    container: "lmsysorg/sglang:latest"
    precision: bf16
  resources:
    gpu_type: gb200
    gpus_per_node: 4
    prefill_nodes: 1
    prefill_workers: 1
    gpus_per_prefill: 4
    decode_nodes: 1
    decode_workers: 1
    gpus_per_decode: 4
    agg_nodes: null
    agg_workers: null
    gpus_per_agg: null
  backend_type: sglang
  frontend_type: dynamo
  benchmark:
    type: sa-bench
    isl: 1024
    osl: 128
