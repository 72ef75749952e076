name: atom-atomesh-disagg
job_directory: /site/outputs/7
nodes: 2
gpus_per_node: 8
sbatch:
  job-name: atom-atomesh-disagg
  output: "/site/outputs/%j/logs/sweep_%j.log"
  nodes: "2"
  ntasks: "2"
  ntasks-per-node: "1"
  gpus-per-node: "8"
  segment: "2"
  time: "01:00:00"
time_limit_s: 3600.0
environment:
  SRTCTL_SOURCE_DIR: /site
  SRTCTL_OUTPUT_DIR: /site/outputs/7
steps:
  - name: prefill-0
    kind: worker
    role: prefill
    rank: 0
    nodes: [n0]
    gpus: [0, 1, 2, 3, 4, 5, 6, 7]
    ports:
      http: 6100
      handshake: 5400
    image: "rocm/atom:latest"
    mounts: ["/site/outputs/7/logs:/logs", "/site/outputs/7/runtime:/srtctl", "/site/configs:/configs"]
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7500"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
    argv: 'env ATOM_HOST_IP=10.0.0.0 python3 -m atom.entrypoints.openai_server --model Qwen/Qwen3-8B --host 0.0.0.0 --server-port 6100 -tp 8 --kv-transfer-config ''{"kv_role": "kv_producer", "kv_connector": "mooncake", "proxy_ip": "10.0.0.0", "handshake_port": 5400, "protocol": "rdma"}'' --kv_cache_dtype fp8'
    log: n0_prefill_w0.out
    ready:
      - kind: http
        address: "10.0.0.0"
        port: 6100
        path: /health
  - name: decode-0
    kind: worker
    role: decode
    rank: 0
    nodes: [n1]
    gpus: [0, 1, 2, 3, 4, 5, 6, 7]
    ports:
      http: 6100
      handshake: 5401
    image: "rocm/atom:latest"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7501"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
    argv: 'env ATOM_HOST_IP=10.0.0.1 python3 -m atom.entrypoints.openai_server --model Qwen/Qwen3-8B --host 0.0.0.0 --server-port 6100 -tp 8 --kv-transfer-config ''{"kv_role": "kv_consumer", "kv_connector": "mooncake", "proxy_ip": "10.0.0.1", "handshake_port": 5401, "protocol": "rdma"}'' --kv_cache_dtype fp8'
    log: n1_decode_w0.out
    ready:
      - kind: http
        address: "10.0.0.1"
        port: 6100
        path: /health
  - name: frontend-0
    kind: frontend
    role: atomesh
    nodes: [n0]
    ports:
      http: 8000
    image: "rocm/atom:latest"
    argv: "atomesh launch --pd-disaggregation --prefill http://10.0.0.0:6100 --decode http://10.0.0.1:6100 --host 0.0.0.0 --port 8000 --backend atom"
    log: n0_router_0.out
    after: [prefill-0, decode-0]
  - name: benchmark-setup
    kind: hook
    role: benchmark-setup
    nodes: [n0]
    image: "rocm/atom:latest"
    argv: "python3 /srtctl/prepare_prompts.py --tokenizer=Qwen/Qwen3-8B --isl=1024 --osl=128 --range-ratio=0.8 --output=/srtctl/scratch/prompts --chat-template 2_1 1_8 0_40 1_32 0_160"
    log: benchmark_setup.out
    lifetime: task
  - name: benchmark
    kind: benchmark
    role: sa-bench
    nodes: [n0]
    mounts: []
    env:
      SRT_PREFILL_IPS: "10.0.0.0"
      SRT_PREFILL_ENDPOINTS: "10.0.0.0:6100"
      SRT_DECODE_IPS: "10.0.0.1"
      SRT_DECODE_ENDPOINTS: "10.0.0.1:6100"
      SRTCTL_FRONTEND_TYPE: atomesh
      SRT_FRONTEND_HOST: "10.0.0.0"
      SRT_FRONTEND_PORT: "8000"
      SRT_GPUS_PER_NODE: "8"
      SRT_BENCHMARK_TYPE: sa-bench
      SRT_LOG_DIR: /site/outputs/7/logs
      SRTCTL_BIN: /site/outputs/7/runtime/bin/srtctl
      SRT_WORKER_NODES: "n0,n1"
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
      total_gpus: 16
      prefill_gpus: 8
      decode_gpus: 8
health:
  node: n0
  address: "10.0.0.0"
  port: 8000
  frontend: atomesh
  prefill: 1
  decode: 1
  probes:
    - kind: http
      address: "10.0.0.0"
      port: 8000
      path: /workers
      counts:
        - label: "prefill worker"
          at_least: 1
          paths: [stats.prefill_count]
          where: {}
        - label: "decode worker"
          at_least: 1
          paths: [stats.decode_count, stats.regular_count]
          where: {}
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
    concurrencies: [4, 16]
    search: null
    load:
      model: Qwen/Qwen3-8B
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
      port: 6100
      path: /metrics
    - step: decode-0
      node: n1
      port: 6100
      path: /metrics
    - step: frontend-0
      node: n0
      port: 8000
      path: /metrics
metadata:
  model:
    path: "hf:Qwen/Qwen3-8B"
    container: "rocm/atom:latest"
    precision: bf16
  resources:
    gpu_type: mi355x
    gpus_per_node: 8
    prefill_nodes: 1
    prefill_workers: 1
    gpus_per_prefill: 8
    decode_nodes: 1
    decode_workers: 1
    gpus_per_decode: 8
    agg_nodes: null
    agg_workers: null
    gpus_per_agg: null
  backend_type: atom
  frontend_type: atomesh
  benchmark:
    type: sa-bench
    isl: 1024
    osl: 128
