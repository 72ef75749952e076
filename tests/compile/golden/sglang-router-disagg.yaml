name: sglang-router-disagg
job_directory: /site/outputs/7
nodes: 1
gpus_per_node: 8
sbatch:
  job-name: sglang-router-disagg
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
  - name: prefill-0
    kind: worker
    role: prefill
    rank: 0
    nodes: [n0]
    gpus: [0, 1]
    ports:
      http: 6100
      nccl: 17500
      bootstrap: 7200
    image: "lmsysorg/sglang:latest"
    mounts: ["/site/outputs/7/logs:/logs", "/site/outputs/7/runtime:/srtctl", "/site/configs:/configs"]
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7500"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      CUDA_VISIBLE_DEVICES: "0,1"
    argv: "python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B --served-model-name Qwen3-8B --host 0.0.0.0 --port 6100 --nccl-port 17500 --enable-metrics --disaggregation-mode prefill --skip-server-warmup --disaggregation-bootstrap-port 7200 --tensor-parallel-size 2"
    log: n0_prefill_w0.out
  - name: prefill-1
    kind: worker
    role: prefill
    index: 1
    rank: 0
    nodes: [n0]
    gpus: [2, 3]
    ports:
      http: 6132
      nccl: 17501
      bootstrap: 7201
    image: "lmsysorg/sglang:latest"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7501"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      CUDA_VISIBLE_DEVICES: "2,3"
    argv: "python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B --served-model-name Qwen3-8B --host 0.0.0.0 --port 6132 --nccl-port 17501 --enable-metrics --disaggregation-mode prefill --skip-server-warmup --disaggregation-bootstrap-port 7201 --tensor-parallel-size 2"
    log: n0_prefill_w1.out
  - name: decode-0
    kind: worker
    role: decode
    rank: 0
    nodes: [n0]
    gpus: [4, 5, 6, 7]
    ports:
      http: 6164
      nccl: 17502
    image: "lmsysorg/sglang:latest"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7502"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      CUDA_VISIBLE_DEVICES: "4,5,6,7"
    argv: "python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B --served-model-name Qwen3-8B --host 0.0.0.0 --port 6164 --nccl-port 17502 --enable-metrics --disaggregation-mode decode --skip-server-warmup --tensor-parallel-size 4"
    log: n0_decode_w0.out
  - name: frontend-0
    kind: frontend
    role: sglang-router
    nodes: [n0]
    ports:
      http: 8000
      metrics: 29000
    image: "lmsysorg/sglang:latest"
    argv: "python -m sglang_router.launch_router --pd-disaggregation --prefill http://10.0.0.0:6100 7200 --prefill http://10.0.0.0:6132 7201 --decode http://10.0.0.0:6164 --host 0.0.0.0 --port 8000 --prometheus-port 29000 --worker-startup-timeout-secs 1800 --policy round_robin"
    log: n0_router_0.out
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
      SRT_PREFILL_IPS: "10.0.0.0,10.0.0.0"
      SRT_PREFILL_ENDPOINTS: "10.0.0.0:6100,10.0.0.0:6132"
      SRT_DECODE_IPS: "10.0.0.0"
      SRT_DECODE_ENDPOINTS: "10.0.0.0:6164"
      SRTCTL_FRONTEND_TYPE: sglang-router
      SRT_FRONTEND_HOST: "10.0.0.0"
      SRT_FRONTEND_PORT: "8000"
      SRT_GPUS_PER_NODE: "8"
      SRT_BENCHMARK_TYPE: sa-bench
      SRT_LOG_DIR: /site/outputs/7/logs
      SRTCTL_BIN: /site/outputs/7/runtime/bin/srtctl
      SRT_WORKER_NODES: n0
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
      total_gpus: 8
      prefill_gpus: 4
      decode_gpus: 4
health:
  node: n0
  address: "10.0.0.0"
  port: 8000
  frontend: sglang-router
  prefill: 2
  decode: 1
  probes:
    - kind: http
      address: "10.0.0.0"
      port: 8000
      path: /workers
      counts:
        - label: "prefill worker"
          at_least: 2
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
      port: 6100
      path: /metrics
    - step: prefill-1
      node: n0
      port: 6132
      path: /metrics
    - step: decode-0
      node: n0
      port: 6164
      path: /metrics
    - step: frontend-0
      node: n0
      port: 29000
      path: /metrics
  request_gauges: ["sglang:num_running_reqs", "sglang:num_queue_reqs", "sglang:num_decode_prealloc_queue_reqs"]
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
    prefill_nodes: 1
    prefill_workers: 2
    gpus_per_prefill: 2
    decode_nodes: 0
    decode_workers: 1
    gpus_per_decode: 4
    agg_nodes: null
    agg_workers: null
    gpus_per_agg: null
  backend_type: sglang
  frontend_type: sglang-router
  benchmark:
    type: sa-bench
    isl: 1024
    osl: 128
