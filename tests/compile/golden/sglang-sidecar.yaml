name: sglang-sidecar
job_directory: /site/outputs/7
nodes: 1
gpus_per_node: 8
sbatch:
  job-name: sglang-sidecar
  output: "/site/outputs/%j/logs/sweep_%j.log"
  nodes: "1"
  ntasks: "1"
  ntasks-per-node: "1"
  gpus-per-node: "8"
  segment: "1"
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
  - name: agg-0
    kind: worker
    role: agg
    rank: 0
    nodes: [n0]
    gpus: [0, 1, 2, 3]
    ports:
      sys: 7500
      nccl: 17500
      grpc: 50051
    other_ports: [6100]
    image: "lmsysorg/sglang:latest"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7500"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      CUDA_VISIBLE_DEVICES: "0,1,2,3"
    argv: "bash /srtctl/run-with-sidecar.sh 50051 3600 5 python3 -m dynamo.sglang.sidecar --grpc-endpoint 127.0.0.1:50051 python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B --served-model-name Qwen3-8B --host 0.0.0.0 --port 6100 --nccl-port 17500 --grpc-port 50051 --incremental-streaming-output --tensor-parallel-size 4"
    log: n0_agg_w0.out
    after: [etcd]
  - name: agg-1
    kind: worker
    role: agg
    index: 1
    rank: 0
    nodes: [n0]
    gpus: [4, 5, 6, 7]
    ports:
      sys: 7501
      nccl: 17501
      grpc: 50052
    other_ports: [6132]
    image: "lmsysorg/sglang:latest"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7501"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      CUDA_VISIBLE_DEVICES: "4,5,6,7"
    argv: "bash /srtctl/run-with-sidecar.sh 50052 3600 5 python3 -m dynamo.sglang.sidecar --grpc-endpoint 127.0.0.1:50052 python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B --served-model-name Qwen3-8B --host 0.0.0.0 --port 6132 --nccl-port 17501 --grpc-port 50052 --incremental-streaming-output --tensor-parallel-size 4"
    log: n0_agg_w1.out
    after: [etcd]
  - name: frontend-0
    kind: frontend
    role: dynamo
    nodes: [n0]
    ports:
      http: 8000
    mpi: pmix
    image: "lmsysorg/sglang:latest"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
    argv: "python3 -m dynamo.frontend --http-port=8000"
    log: n0_frontend_0.out
    after: [etcd]
  - name: benchmark-setup
    kind: hook
    role: benchmark-setup
    nodes: [n0]
    image: "lmsysorg/sglang:latest"
    argv: "python3 /srtctl/prepare_prompts.py --tokenizer=Qwen/Qwen3-8B --isl=1024 --osl=128 --range-ratio=0.8 --output=/srtctl/scratch/prompts --chat-template 2_1 1_8 0_40 1_32 0_160"
    log: benchmark_setup.out
    lifetime: task
  - name: benchmark
    kind: benchmark
    role: sa-bench
    nodes: [n0]
    mounts: []
    env:
      SRT_AGG_IPS: "10.0.0.0,10.0.0.0"
      SRT_AGG_ENDPOINTS: "10.0.0.0:7500,10.0.0.0:7501"
      SRTCTL_FRONTEND_TYPE: dynamo
      SRT_FRONTEND_HOST: "10.0.0.0"
      SRT_FRONTEND_PORT: "8000"
      SRT_GPUS_PER_NODE: "8"
      SRT_BENCHMARK_TYPE: sa-bench
      SRT_LOG_DIR: /site/outputs/7/logs
      SRTCTL_BIN: /site/outputs/7/runtime/bin/srtctl
      SRT_WORKER_NODES: n0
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
      disaggregated: false
      total_gpus: 8
      prefill_gpus: 0
      decode_gpus: 0
health:
  node: n0
  address: "10.0.0.0"
  port: 8000
  frontend: dynamo
  decode: 2
  probes:
    - kind: http
      address: "10.0.0.0"
      port: 8000
      path: /health
      counts:
        - label: "agg worker"
          at_least: 2
          paths: [instances]
          where:
            endpoint: [generate]
            component: [decode, tensorrt_llm, backend]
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
    - step: agg-0
      node: n0
      port: 7500
      path: /metrics
    - step: agg-1
      node: n0
      port: 7501
      path: /metrics
    - step: frontend-0
      node: n0
      port: 8000
      path: /metrics
  request_gauges: ["sglang:num_running_reqs", "sglang:num_queue_reqs", "sglang:num_decode_prealloc_queue_reqs", dynamo_frontend_inflight_requests]
  waiting_gauges: ["sglang:num_queue_reqs", "sglang:num_decode_prealloc_queue_reqs"]
  kv_gauges: ["sglang:token_usage"]
metadata:
  model:
    path: "hf:Qwen/Qwen3-8B"
    container: "lmsysorg/sglang:latest"
    precision: bf16
  resources:
    gpu_type: h200
    gpus_per_node: 8
    prefill_nodes: null
    prefill_workers: null
    gpus_per_prefill: null
    decode_nodes: null
    decode_workers: null
    gpus_per_decode: null
    agg_nodes: 1
    agg_workers: 2
    gpus_per_agg: 4
  backend_type: sglang
  frontend_type: dynamo
  benchmark:
    type: sa-bench
    isl: 1024
    osl: 128
