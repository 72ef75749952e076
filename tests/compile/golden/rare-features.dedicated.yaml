variant: override_dedicated
name: rare_dedicated
job_directory: /site/outputs/7
nodes: 5
gpus_per_node: 4
sbatch:
  job-name: rare_dedicated
  output: "/site/outputs/%j/logs/sweep_%j.log"
  nodes: "5"
  ntasks: "5"
  ntasks-per-node: "1"
  gpus-per-node: "4"
  segment: "5"
  time: "01:00:00"
time_limit_s: 3600.0
environment:
  SRTCTL_SOURCE_DIR: /site
  SRTCTL_OUTPUT_DIR: /site/outputs/7
steps:
  - name: model-download
    role: model-download
    nodes: [n2]
    image: engine.sqsh
    mounts: ["/site/outputs/7/logs:/logs", "/site/outputs/7/runtime:/srtctl", "/site/configs:/configs"]
    env:
      HF_HOME: /cache
    argv: "bash /srtctl/download-model.sh org/model"
    log: model_download.out
    stage: prepare
    lifetime: task
    timeout_s: 3600.0
    on_failure: warn
    params:
      model: org/model
      hf_home: /cache
  - name: etcd
    role: etcd
    nodes: [n0]
    ports:
      client: 2379
      peer: 2380
    image: engine.sqsh
    argv: "bash /srtctl/start-with-fresh-data.sh /configs etcd --data-dir --listen-client-urls http://0.0.0.0:2379 --advertise-client-urls http://10.0.0.0:2379 --listen-peer-urls http://127.0.0.1:2380"
    log: service_etcd.out
    ready:
      - address: "10.0.0.0"
        port: 2379
    timeout_s: 300.0
    stop_grace_s: 30.0
    params:
      port: 2379
  - name: agg-0
    kind: worker
    role: agg
    rank: 0
    nodes: [n2]
    gpus: [0, 1, 2, 3]
    ports:
      sys: 7500
      nccl: 17500
    other_ports: [6100]
    image: engine.sqsh
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      NATS_SERVER: "nats://bus:4222"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.1"
      DYN_SYSTEM_PORT: "7500"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      WHERE: "n2:0 {x}"
      HF_HOME: /cache
    argv: "python3 -m dynamo.sglang --model-path org/model --served-model-name model --host 0.0.0.0 --port 6100 --nccl-port 17500 --request-plane tcp --tp-size 4"
    log: n2_agg_w0.out
    after: [etcd]
  - name: agg-1
    kind: worker
    role: agg
    index: 1
    rank: 0
    nodes: [n3]
    gpus: [0, 1, 2, 3]
    ports:
      sys: 7501
      nccl: 17501
    other_ports: [6100]
    image: engine.sqsh
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      NATS_SERVER: "nats://bus:4222"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.1"
      DYN_SYSTEM_PORT: "7501"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      WHERE: "n3:1 {x}"
      HF_HOME: /cache
    argv: "python3 -m dynamo.sglang --model-path org/model --served-model-name model --host 0.0.0.0 --port 6100 --nccl-port 17501 --request-plane tcp --tp-size 4"
    log: n3_agg_w1.out
    after: [etcd]
  - name: nginx
    kind: proxy
    role: nginx
    nodes: [n1]
    ports:
      http: 8000
    image: "nginx:1.27.4"
    srun_options:
      container-remap-root: ""
    preamble: "ulimit -n 1048576"
    argv: "nginx -c /logs/nginx.conf -g 'daemon off;'"
    log: n1_nginx.out
  - name: frontend-0
    kind: frontend
    role: dynamo
    nodes: [n2]
    ports:
      http: 8180
    mpi: pmix
    image: engine.sqsh
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      NATS_SERVER: "nats://bus:4222"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
    argv: "python3 -m dynamo.frontend --http-port=8180"
    log: n2_frontend_0.out
    after: [etcd]
  - name: frontend-1
    kind: frontend
    role: dynamo
    index: 1
    nodes: [n3]
    ports:
      http: 8180
    mpi: pmix
    image: engine.sqsh
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      NATS_SERVER: "nats://bus:4222"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
    argv: "python3 -m dynamo.frontend --http-port=8180"
    log: n3_frontend_1.out
    after: [etcd]
  - name: benchmark
    kind: benchmark
    role: custom
    nodes: [n4]
    image: engine.sqsh
    env:
      SRT_AGG_IPS: "10.0.0.2,10.0.0.3"
      SRT_AGG_ENDPOINTS: "10.0.0.2:7500,10.0.0.3:7501"
      SRTCTL_FRONTEND_TYPE: dynamo
      SRT_FRONTEND_HOST: "10.0.0.1"
      SRT_FRONTEND_PORT: "8000"
      SRT_GPUS_PER_NODE: "4"
      SRT_BENCHMARK_TYPE: custom
      SRT_LOG_DIR: /logs
      SRTCTL_BIN: /srtctl/bin/srtctl
      SRT_WORKER_NODES: "n2,n3"
      SRT_SERVICE_ETCD_NODES: n0
      SRT_SERVICE_ETCD_IPS: "10.0.0.0"
      SRT_SERVICE_ETCD_NODE_COUNT: "1"
      AIPERF_SERVER_METRICS_URLS: "http://10.0.0.2:7500/metrics,http://10.0.0.3:7501/metrics"
    argv: "bash -lc run"
    log: benchmark.out
    stage: measure
    lifetime: task
file_texts:
  nginx.conf: |
    user root;
    worker_processes auto;
    worker_rlimit_nofile 1048576;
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
      map $http_x_dynamo_session_id $session {
        "" $request_id;
        default $http_x_dynamo_session_id;
      }
      upstream frontends {
        hash $session consistent;
        server 10.0.0.2:8180 max_fails=0;
        server 10.0.0.3:8180 max_fails=0;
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
  node: n1
  address: "10.0.0.1"
  port: 8000
  frontend: dynamo
  decode: 2
  probes:
    - kind: http
      address: "10.0.0.2"
      port: 8180
      path: /health
      counts:
        - label: "agg worker"
          at_least: 2
          paths: [instances]
          where:
            endpoint: [generate]
            component: [decode, tensorrt_llm, backend]
    - kind: http
      address: "10.0.0.3"
      port: 8180
      path: /health
      counts:
        - label: "agg worker"
          at_least: 2
          paths: [instances]
          where:
            endpoint: [generate]
            component: [decode, tensorrt_llm, backend]
    - kind: http
      address: "10.0.0.2"
      port: 8180
      path: /v1/completions
      body: '{"model": "model", "prompt": "The capital of France is", "max_tokens": 4}'
    - kind: http
      address: "10.0.0.3"
      port: 8180
      path: /v1/completions
      body: '{"model": "model", "prompt": "The capital of France is", "max_tokens": 4}'
    - kind: http
      address: "10.0.0.1"
      port: 8000
      path: /v1/completions
      body: '{"model": "model", "prompt": "The capital of France is", "max_tokens": 4}'
model: org/model
served_model: model
benchmarks:
  - name: main
    type: custom
    client: command
    step: benchmark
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
activity:
  pages:
    - step: agg-0
      node: n2
      port: 7500
      path: /metrics
    - step: agg-1
      node: n3
      port: 7501
      path: /metrics
    - step: frontend-0
      node: n2
      port: 8180
      path: /metrics
    - step: frontend-1
      node: n3
      port: 8180
      path: /metrics
  request_gauges: ["sglang:num_running_reqs", "sglang:num_queue_reqs", "sglang:num_decode_prealloc_queue_reqs", dynamo_frontend_inflight_requests]
  waiting_gauges: ["sglang:num_queue_reqs", "sglang:num_decode_prealloc_queue_reqs"]
  kv_gauges: ["sglang:token_usage"]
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
    agg_nodes: 2
    agg_workers: 2
    gpus_per_agg: 4
  backend_type: sglang
  frontend_type: dynamo
  benchmark:
    type: custom
    isl: null
    osl: null
