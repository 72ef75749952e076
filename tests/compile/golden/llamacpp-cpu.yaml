name: llamacpp-cpu
job_directory: /site/outputs/7
nodes: 1
sbatch:
  job-name: llamacpp-cpu
  output: "/site/outputs/%j/logs/sweep_%j.log"
  nodes: "1"
  ntasks: "1"
  ntasks-per-node: "1"
  segment: "1"
  time: "01:00:00"
time_limit_s: 3600.0
environment:
  SRTCTL_SOURCE_DIR: /site
  SRTCTL_OUTPUT_DIR: /site/outputs/7
required_paths:
  - path: /site/model.gguf
    purpose: "the model"
    help: "correct `model.path`, or give it an alias in the cluster file's `model_paths`"
    compute_only: false
steps:
  - name: agg-0
    kind: worker
    role: agg
    rank: 0
    nodes: [n0]
    ports:
      http: 8000
    image: llama.cpp
    mounts: ["/site/outputs/7/logs:/logs", "/site/outputs/7/runtime:/srtctl", "/site/model.gguf:/model", "/site/configs:/configs"]
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7500"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
    argv: "llama-server --model /model --alias model.gguf --host 10.0.0.0 --port 8000 --n-gpu-layers 0 --parallel 4 --ctx-size 2048 --no-cache-prompt"
    log: n0_agg_w0.out
  - name: benchmark
    kind: benchmark
    role: sa-bench
    nodes: [n0]
    mounts: []
    env:
      SRT_AGG_IPS: "10.0.0.0"
      SRT_AGG_ENDPOINTS: "10.0.0.0:8000"
      SRTCTL_FRONTEND_TYPE: direct
      SRT_FRONTEND_HOST: "10.0.0.0"
      SRT_FRONTEND_PORT: "8000"
      SRT_GPUS_PER_NODE: "0"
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
      model: model.gguf
      isl: 128
      osl: 32
      random_range_ratio: 0.8
      num_prompts_mult: 4
      num_warmup_mult: 2
      reuse_http_connections: false
      prompt_mode: ids
      vocab_size: 1000
      tokenizer: /model
      use_chat_template: true
      slow_down_sleep_time: 0.0
      slow_down_wait_time: 0.0
      stall_timeout_seconds: 600.0
      concurrencies: [1, 4]
      req_rate: inf
      dataset_name: random
      disaggregated: false
      total_gpus: 0
      prefill_gpus: 0
      decode_gpus: 0
health:
  node: n0
  address: "10.0.0.0"
  port: 8000
  frontend: direct
  decode: 1
  probes:
    - kind: http
      address: "10.0.0.0"
      port: 8000
      path: /health
    - kind: http
      address: "10.0.0.0"
      port: 8000
      path: /v1/completions
      body: '{"model": "model.gguf", "prompt": "The capital of France is", "max_tokens": 4}'
model: /site/model.gguf
served_model: model.gguf
benchmarks:
  - name: main
    type: sa-bench
    client: native
    step: benchmark
    setup_step: ""
    is_listed: false
    is_optional: false
    idle_limit_s: 600.0
    concurrencies: [1, 4]
    search: null
    load:
      model: model.gguf
      isl: 128
      osl: 32
      random_range_ratio: 0.8
      num_prompts_mult: 4
      num_warmup_mult: 2
      request_rate: 0.0
      reuse_http_connections: false
      goodput: null
      seed: null
      prompt_mode: ids
      vocab_size: 1000
      tokenizer: /model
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
      node: n0
      port: 8000
      path: /metrics
  request_gauges: ["llamacpp:requests_processing", "llamacpp:requests_deferred", "vllm:num_requests_running", "vllm:num_requests_waiting", "sglang:num_running_reqs", "sglang:num_queue_reqs"]
metadata:
  model:
    path: model.gguf
    container: llama.cpp
    precision: gguf
  resources:
    gpu_type: ""
    gpus_per_node: 0
    prefill_nodes: null
    prefill_workers: null
    gpus_per_prefill: null
    decode_nodes: null
    decode_workers: null
    gpus_per_decode: null
    agg_nodes: 1
    agg_workers: 1
    gpus_per_agg: 0
  backend_type: custom
  frontend_type: direct
  benchmark:
    type: sa-bench
    isl: 128
    osl: 32
