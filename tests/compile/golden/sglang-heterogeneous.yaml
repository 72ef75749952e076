name: sglang-heterogeneous
job_directory: /site/outputs/7
nodes: 3
gpus_per_node: 4
sbatch:
  - job-name: sglang-heterogeneous
    output: "/site/outputs/%j/logs/sweep_%j.log"
    nodes: "1"
    ntasks: "1"
    ntasks-per-node: "1"
    gpus-per-node: "4"
    segment: "1"
    time: "01:00:00"
  - nodes: "2"
    ntasks: "2"
    ntasks-per-node: "1"
    gpus-per-node: "4"
    segment: "2"
    time: "01:00:00"
time_limit_s: 3600.0
environment:
  SRTCTL_SOURCE_DIR: /site
  SRTCTL_OUTPUT_DIR: /site/outputs/7
required_paths:
  - path: /shared/models/Qwen3-235B-A22B
    purpose: "the model"
    help: "correct `model.path`, or give it an alias in the cluster file's `model_paths`"
    compute_only: false
steps:
  - name: model-stage.g0
    role: model-stage
    nodes: [n0]
    het_group: 0
    image: "lmsysorg/sglang:latest"
    mounts: ["/site/outputs/7/logs:/logs", "/site/outputs/7/runtime:/srtctl", "/shared/models/Qwen3-235B-A22B:/model", "/raid/scratch:/raid/scratch", "/site/configs:/configs"]
    argv: "bash /srtctl/stage-model.sh /model /raid/scratch/models/Qwen3-235B-A22B"
    log: "model_stage_%N.out"
    stage: prepare
    lifetime: task
    params:
      destination: /raid/scratch/models/Qwen3-235B-A22B
  - name: model-stage.g1
    role: model-stage
    index: 1
    nodes: [n1, n2]
    het_group: 1
    ntasks: 2
    image: "lmsysorg/sglang:latest"
    argv: "bash /srtctl/stage-model.sh /model /raid/scratch/models/Qwen3-235B-A22B"
    log: "model_stage_%N.out"
    stage: prepare
    lifetime: task
    params:
      destination: /raid/scratch/models/Qwen3-235B-A22B
  - name: etcd
    role: etcd
    nodes: [n0]
    het_group: 0
    ports:
      client: 2379
      peer: 2380
    image: "lmsysorg/sglang:latest"
    argv: "bash /srtctl/start-with-fresh-data.sh /configs etcd --data-dir --listen-client-urls http://0.0.0.0:2379 --advertise-client-urls http://10.0.0.0:2379 --listen-peer-urls http://127.0.0.1:2380"
    log: service_etcd.out
    ready:
      - address: "10.0.0.0"
        port: 2379
    timeout_s: 300.0
    stop_grace_s: 30.0
    params:
      port: 2379
  - name: mooncake
    role: mooncake
    nodes: [n0]
    het_group: 0
    ports:
      rpc: 8700
      metadata: 8701
      metrics: 8702
    image: "lmsysorg/sglang:latest"
    argv: "mooncake_master --port=8700 --enable_http_metadata_server=true --http_metadata_server_port=8701 --eviction_high_watermark_ratio=0.9 --default_kv_lease_ttl=10000 --rpc_thread_num=16 --enable_metric_reporting=true --metrics_port=8702"
    log: service_mooncake.out
    after: [etcd]
    ready:
      - address: "10.0.0.0"
        port: 8700
      - address: "10.0.0.0"
        port: 8701
      - address: "10.0.0.0"
        port: 8702
    timeout_s: 120.0
    stop_grace_s: 30.0
  - name: prefill-0
    kind: worker
    role: prefill
    rank: 0
    nodes: [n0]
    het_group: 0
    gpus: [0, 1, 2, 3]
    ports:
      sys: 7500
      nccl: 17500
      bootstrap: 7200
    other_ports: [6100]
    image: "lmsysorg/sglang:latest"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7500"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      MOONCAKE_LOCAL_HOSTNAME: "10.0.0.0"
      MOONCAKE_MASTER: "10.0.0.0:8700"
      MOONCAKE_TE_META_DATA_SERVER: "http://10.0.0.0:8701/metadata"
    argv: "python3 -m dynamo.sglang --model-path /raid/scratch/models/Qwen3-235B-A22B --served-model-name Qwen3-235B-A22B --host 0.0.0.0 --port 6100 --nccl-port 17500 --disaggregation-mode prefill --disaggregation-bootstrap-port 7200 --request-plane tcp --disaggregation-transfer-backend mooncake --tensor-parallel-size 4"
    log: n0_prefill_w0.out
    after: [etcd, mooncake]
  - name: decode-0
    kind: worker
    role: decode
    rank: 0
    nodes: [n1]
    het_group: 1
    gpus: [0, 1, 2, 3]
    ports:
      sys: 7501
      nccl: 17501
      rendezvous: 8300
    other_ports: [6100]
    image: "lmsysorg/sglang:latest"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7501"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      MOONCAKE_LOCAL_HOSTNAME: "10.0.0.1"
      MOONCAKE_MASTER: "10.0.0.0:8700"
      MOONCAKE_TE_META_DATA_SERVER: "http://10.0.0.0:8701/metadata"
    argv: "python3 -m dynamo.sglang --model-path /raid/scratch/models/Qwen3-235B-A22B --served-model-name Qwen3-235B-A22B --host 0.0.0.0 --port 6100 --nccl-port 17501 --disaggregation-mode decode --dist-init-addr 10.0.0.1:8300 --nnodes 2 --node-rank 0 --request-plane tcp --data-parallel-size 8 --disaggregation-transfer-backend mooncake --enable-dp-attention --tensor-parallel-size 8"
    log: n1_decode_w0.out
    after: [etcd, mooncake]
  - name: decode-0.1
    kind: worker
    role: decode
    rank: 1
    nodes: [n2]
    het_group: 1
    gpus: [0, 1, 2, 3]
    ports:
      sys: 7502
    other_ports: [17502]
    image: "lmsysorg/sglang:latest"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7502"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      MOONCAKE_LOCAL_HOSTNAME: "10.0.0.2"
      MOONCAKE_MASTER: "10.0.0.0:8700"
      MOONCAKE_TE_META_DATA_SERVER: "http://10.0.0.0:8701/metadata"
    argv: "python3 -m dynamo.sglang --model-path /raid/scratch/models/Qwen3-235B-A22B --served-model-name Qwen3-235B-A22B --host 0.0.0.0 --port 0 --nccl-port 17502 --disaggregation-mode decode --dist-init-addr 10.0.0.1:8300 --nnodes 2 --node-rank 1 --request-plane tcp --data-parallel-size 8 --disaggregation-transfer-backend mooncake --enable-dp-attention --tensor-parallel-size 8"
    log: n2_decode_w0.out
    after: [etcd, mooncake]
  - name: nginx
    kind: proxy
    role: nginx
    nodes: [n0]
    het_group: 0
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
    het_group: 1
    ports:
      http: 8180
    mpi: pmix
    image: "lmsysorg/sglang:latest"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
    argv: "python3 -m dynamo.frontend --http-port=8180"
    log: n1_frontend_0.out
    after: [etcd, mooncake]
  - name: frontend-1
    kind: frontend
    role: dynamo
    index: 1
    nodes: [n2]
    het_group: 1
    ports:
      http: 8180
    mpi: pmix
    image: "lmsysorg/sglang:latest"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
    argv: "python3 -m dynamo.frontend --http-port=8180"
    log: n2_frontend_1.out
    after: [etcd, mooncake]
  - name: benchmark-setup
    kind: hook
    role: benchmark-setup
    nodes: [n0]
    het_group: 0
    image: "lmsysorg/sglang:latest"
    argv: "python3 /srtctl/prepare_prompts.py --tokenizer=/model --isl=1024 --osl=128 --range-ratio=0.8 --output=/srtctl/scratch/prompts --chat-template 2_1 1_8 0_40 1_32 0_160"
    log: benchmark_setup.out
    lifetime: task
  - name: benchmark
    kind: benchmark
    role: sa-bench
    nodes: [n0]
    het_group: 0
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
      SRT_WORKER_NODES: "n0,n1,n2"
      SRT_SERVICE_MOONCAKE_NODES: n0
      SRT_SERVICE_MOONCAKE_IPS: "10.0.0.0"
      SRT_SERVICE_MOONCAKE_NODE_COUNT: "1"
      SRT_SERVICE_ETCD_NODES: n0
      SRT_SERVICE_ETCD_IPS: "10.0.0.0"
      SRT_SERVICE_ETCD_NODE_COUNT: "1"
    argv: "/site/outputs/7/runtime/bin/srtctl bench --job /site/outputs/7"
    log: benchmark.out
    echo_log: true
    stage: measure
    lifetime: task
    params:
      model: Qwen3-235B-A22B
      isl: 1024
      osl: 128
      random_range_ratio: 0.8
      num_prompts_mult: 10
      num_warmup_mult: 2
      reuse_http_connections: false
      prompt_mode: text
      vocab_size: 0
      tokenizer: /model
      use_chat_template: true
      prompt_folder: /site/outputs/7/runtime/scratch/prompts
      slow_down_sleep_time: 0.0
      slow_down_wait_time: 0.0
      stall_timeout_seconds: 600.0
      concurrencies: [4, 16]
      req_rate: inf
      dataset_name: random
      disaggregated: true
      total_gpus: 12
      prefill_gpus: 4
      decode_gpus: 8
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
        server 10.0.0.2:8180 max_fails=0;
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
      address: "10.0.0.2"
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
      body: '{"model": "Qwen3-235B-A22B", "prompt": "The capital of France is", "max_tokens": 4}'
    - kind: http
      address: "10.0.0.2"
      port: 8180
      path: /v1/completions
      body: '{"model": "Qwen3-235B-A22B", "prompt": "The capital of France is", "max_tokens": 4}'
    - kind: http
      address: "10.0.0.0"
      port: 8000
      path: /v1/completions
      body: '{"model": "Qwen3-235B-A22B", "prompt": "The capital of France is", "max_tokens": 4}'
model: /shared/models/Qwen3-235B-A22B
served_model: Qwen3-235B-A22B
benchmarks:
  - name: main
    type: sa-bench
    client: native
    step: benchmark
    setup_step: benchmark-setup
    is_listed: false
    is_optional: false
    idle_limit_s: 600.0
    concurrencies: [4, 16]
    search: null
    load:
      model: Qwen3-235B-A22B
      isl: 1024
      osl: 128
      random_range_ratio: 0.8
      num_prompts_mult: 10
      num_warmup_mult: 2
      request_rate: 0.0
      reuse_http_connections: false
      goodput: null
      seed: null
      prompt_mode: text
      vocab_size: 0
      tokenizer: /model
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
    - step: frontend-1
      node: n2
      port: 8180
      path: /metrics
  request_gauges: ["sglang:num_running_reqs", "sglang:num_queue_reqs", "sglang:num_decode_prealloc_queue_reqs", dynamo_frontend_inflight_requests]
  waiting_gauges: ["sglang:num_queue_reqs", "sglang:num_decode_prealloc_queue_reqs"]
  kv_gauges: ["sglang:token_usage"]
metadata:
  model:
    path: /shared/models/Qwen3-235B-A22B
    container: "lmsysorg/sglang:latest"
    precision: bf16
  resources:
    gpu_type: gb200
    gpus_per_node: 4
    prefill_nodes: 1
    prefill_workers: 1
    gpus_per_prefill: 4
    decode_nodes: 2
    decode_workers: 1
    gpus_per_decode: 8
    agg_nodes: null
    agg_workers: null
    gpus_per_agg: null
  backend_type: sglang
  frontend_type: dynamo
  benchmark:
    type: sa-bench
    isl: 1024
    osl: 128
