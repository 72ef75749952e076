name: trtllm-dynamo-disagg
job_directory: /site/outputs/7
nodes: 3
gpus_per_node: 4
sbatch:
  job-name: trtllm-dynamo-disagg
  output: "/site/outputs/%j/logs/sweep_%j.log"
  nodes: "3"
  ntasks: "12"
  ntasks-per-node: "4"
  gpus-per-node: "4"
  segment: "3"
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
    image: "nvcr.io#nvidia/tensorrt-llm/release:latest"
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
    gpus: [0, 1]
    ports:
      sys: 7500
    other_ports: [29500]
    ntasks: 2
    mpi: pmix
    image: "nvcr.io#nvidia/tensorrt-llm/release:latest"
    srun_options:
      oversubscribe: ""
      cpu-bind: "verbose,none"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7500"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      CUDA_VISIBLE_DEVICES: "0,1"
      TRTLLM_EPLB_SHM_NAME: moe_shared_7_prefill_0
      MASTER_ADDR: n0
      MASTER_PORT: "29500"
    argv: "numactl -m 0,1 trtllm-llmapi-launch python3 -m dynamo.trtllm --model-path Qwen/Qwen3-8B --served-model-name Qwen3-8B --disaggregation-mode prefill --extra-engine-args /logs/trtllm_config_prefill.yaml --request-plane tcp --publish-metrics"
    log: n0_prefill_w0.out
    after: [etcd]
    ready:
      - kind: http
        address: "10.0.0.0"
        port: 7500
        path: /health
    fatal_patterns: ["Rank\\d+ Task exit code: -?[1-9]", "Failed to initialize executor"]
  - name: prefill-1
    kind: worker
    role: prefill
    index: 1
    rank: 0
    nodes: [n0]
    gpus: [2, 3]
    ports:
      sys: 7501
    other_ports: [29501]
    ntasks: 2
    mpi: pmix
    image: "nvcr.io#nvidia/tensorrt-llm/release:latest"
    srun_options:
      oversubscribe: ""
      cpu-bind: "verbose,none"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7501"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      CUDA_VISIBLE_DEVICES: "2,3"
      TRTLLM_EPLB_SHM_NAME: moe_shared_7_prefill_1
      MASTER_ADDR: n0
      MASTER_PORT: "29501"
    argv: "numactl -m 0,1 trtllm-llmapi-launch python3 -m dynamo.trtllm --model-path Qwen/Qwen3-8B --served-model-name Qwen3-8B --disaggregation-mode prefill --extra-engine-args /logs/trtllm_config_prefill.yaml --request-plane tcp --publish-metrics"
    log: n0_prefill_w1.out
    after: [etcd, prefill-0]
    fatal_patterns: ["Rank\\d+ Task exit code: -?[1-9]", "Failed to initialize executor"]
  - name: decode-0
    kind: worker
    role: decode
    rank: 0
    nodes: [n1, n2]
    gpus: [0, 1, 2, 3]
    ports:
      sys: 7502
    other_ports: [29502]
    ntasks: 8
    task_nodes: [n1, n1, n1, n1, n2, n2, n2, n2]
    mpi: pmix
    image: "nvcr.io#nvidia/tensorrt-llm/release:latest"
    srun_options:
      oversubscribe: ""
      cpu-bind: "verbose,none"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7502"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      TRTLLM_EPLB_SHM_NAME: moe_shared_7_decode_0
      MASTER_ADDR: n1
      MASTER_PORT: "29502"
    argv: "numactl -m 0,1 trtllm-llmapi-launch python3 -m dynamo.trtllm --model-path Qwen/Qwen3-8B --served-model-name Qwen3-8B --disaggregation-mode decode --extra-engine-args /logs/trtllm_config_decode.yaml --request-plane tcp --publish-metrics"
    log: n1_decode_w0.out
    after: [etcd]
    fatal_patterns: ["Rank\\d+ Task exit code: -?[1-9]", "Failed to initialize executor"]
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
    image: "nvcr.io#nvidia/tensorrt-llm/release:latest"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
    argv: "python3 -m dynamo.frontend --http-port=8180"
    log: n1_frontend_0.out
    after: [etcd]
  - name: frontend-1
    kind: frontend
    role: dynamo
    index: 1
    nodes: [n2]
    ports:
      http: 8180
    mpi: pmix
    image: "nvcr.io#nvidia/tensorrt-llm/release:latest"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
    argv: "python3 -m dynamo.frontend --http-port=8180"
    log: n2_frontend_1.out
    after: [etcd]
  - name: benchmark-setup
    kind: hook
    role: benchmark-setup
    nodes: [n0]
    image: "nvcr.io#nvidia/tensorrt-llm/release:latest"
    argv: "python3 /srtctl/prepare_prompts.py --tokenizer=Qwen/Qwen3-8B --isl=1024 --osl=128 --range-ratio=0.8 --output=/srtctl/scratch/prompts --chat-template 2_1 1_8 0_40 1_32 0_160"
    log: benchmark_setup.out
    lifetime: task
  - name: benchmark
    kind: benchmark
    role: sa-bench
    nodes: [n0]
    mounts: []
    env:
      SRT_PREFILL_IPS: "10.0.0.0,10.0.0.0"
      SRT_PREFILL_ENDPOINTS: "10.0.0.0:7500,10.0.0.0:7501"
      SRT_DECODE_IPS: "10.0.0.1"
      SRT_DECODE_ENDPOINTS: "10.0.0.1:7502"
      SRTCTL_FRONTEND_TYPE: dynamo
      SRT_FRONTEND_HOST: "10.0.0.0"
      SRT_FRONTEND_PORT: "8000"
      SRT_GPUS_PER_NODE: "4"
      SRT_BENCHMARK_TYPE: sa-bench
      SRT_LOG_DIR: /site/outputs/7/logs
      SRTCTL_BIN: /site/outputs/7/runtime/bin/srtctl
      SRT_WORKER_NODES: "n0,n1,n2"
      SRT_SERVICE_ETCD_NODES: n0
      SRT_SERVICE_ETCD_IPS: "10.0.0.0"
      SRT_SERVICE_ETCD_NODE_COUNT: "1"
    argv: "/site/outputs/7/runtime/bin/srtctl bench --job /site/outputs/7"
    log: benchmark.out
    echo_log: true
    stage: measure
    lifetime: task
    params:
      model: Qwen3-8B
      isl: 1024
      osl: 128
      random_range_ratio: 0.8
      num_prompts_mult: 10
      num_warmup_mult: 2
      reuse_http_connections: false
      prompt_mode: text
      vocab_size: 0
      tokenizer: Qwen/Qwen3-8B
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
  trtllm_config_prefill.yaml: |
    tensor_parallel_size: 2
    max_seq_len: 4096
    cache_transceiver_config:
      backend: UCX
    enable_iter_perf_stats: false
  trtllm_config_decode.yaml: |
    tensor_parallel_size: 8
    max_seq_len: 4096
    cache_transceiver_config:
      backend: UCX
    enable_iter_perf_stats: false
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
  prefill: 2
  decode: 1
  probes:
    - kind: http
      address: "10.0.0.1"
      port: 8180
      path: /health
      counts:
        - label: "prefill worker"
          at_least: 2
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
          at_least: 2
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
      body: '{"model": "Qwen3-8B", "prompt": "The capital of France is", "max_tokens": 4}'
    - kind: http
      address: "10.0.0.2"
      port: 8180
      path: /v1/completions
      body: '{"model": "Qwen3-8B", "prompt": "The capital of France is", "max_tokens": 4}'
    - kind: http
      address: "10.0.0.0"
      port: 8000
      path: /v1/completions
      body: '{"model": "Qwen3-8B", "prompt": "The capital of France is", "max_tokens": 4}'
model: Qwen/Qwen3-8B
served_model: Qwen3-8B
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
      model: Qwen3-8B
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
    - step: prefill-1
      node: n0
      port: 7501
      path: /metrics
    - step: decode-0
      node: n1
      port: 7502
      path: /metrics
    - step: frontend-0
      node: n1
      port: 8180
      path: /metrics
    - step: frontend-1
      node: n2
      port: 8180
      path: /metrics
  request_gauges: [dynamo_frontend_inflight_requests]
  waiting_gauges: [trtllm_num_requests_waiting]
  kv_gauges: [trtllm_kv_cache_utilization]
metadata:
  model:
    path: "hf:Qwen/Qwen3-8B"
    container: "nvcr.io#nvidia/tensorrt-llm/release:latest"
    precision: bf16
  resources:
    gpu_type: gb200
    gpus_per_node: 4
    prefill_nodes: 1
    prefill_workers: 2
    gpus_per_prefill: 2
    decode_nodes: 2
    decode_workers: 1
    gpus_per_decode: 8
    agg_nodes: null
    agg_workers: null
    gpus_per_agg: null
  backend_type: trtllm
  frontend_type: dynamo
  benchmark:
    type: sa-bench
    isl: 1024
    osl: 128
