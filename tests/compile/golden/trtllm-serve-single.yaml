name: trtllm-serve-single
job_directory: /site/outputs/7
nodes: 1
gpus_per_node: 8
sbatch:
  job-name: trtllm-serve-single
  output: "/site/outputs/%j/logs/sweep_%j.log"
  nodes: "1"
  ntasks: "8"
  ntasks-per-node: "8"
  gpus-per-node: "8"
  segment: "1"
  time: "01:00:00"
time_limit_s: 3600.0
environment:
  SRTCTL_SOURCE_DIR: /site
  SRTCTL_OUTPUT_DIR: /site/outputs/7
steps:
  - name: agg-0
    kind: worker
    role: agg
    rank: 0
    nodes: [n0]
    gpus: [0, 1, 2, 3, 4, 5, 6, 7]
    ports:
      http: 8000
    other_ports: [29500]
    ntasks: 8
    mpi: pmix
    image: "nvcr.io#nvidia/tensorrt-llm/release:latest"
    mounts: ["/site/outputs/7/logs:/logs", "/site/outputs/7/runtime:/srtctl", "/site/configs:/configs"]
    srun_options:
      oversubscribe: ""
      cpu-bind: "verbose,none"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7500"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      TRTLLM_EPLB_SHM_NAME: moe_shared_7_agg_0
      MASTER_ADDR: n0
      MASTER_PORT: "29500"
    argv: "trtllm-llmapi-launch trtllm-serve Qwen/Qwen3-8B --host 0.0.0.0 --port 8000 --tensor_parallel_size 8 --config /logs/trtllm_config_agg.yaml"
    log: n0_agg_w0.out
    fatal_patterns: ["Rank\\d+ Task exit code: -?[1-9]", "Failed to initialize executor"]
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
      SRT_AGG_IPS: "10.0.0.0"
      SRT_AGG_ENDPOINTS: "10.0.0.0:8000"
      SRTCTL_FRONTEND_TYPE: trtllm_serve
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
      disaggregated: false
      total_gpus: 8
      prefill_gpus: 0
      decode_gpus: 0
file_texts:
  trtllm_config_agg.yaml: |
    tensor_parallel_size: 8
    max_seq_len: 4096
    enable_iter_perf_stats: false
    return_perf_metrics: true
health:
  node: n0
  address: "10.0.0.0"
  port: 8000
  frontend: trtllm_serve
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
      port: 8000
      path: /prometheus/metrics
  waiting_gauges: [trtllm_num_requests_waiting]
  kv_gauges: [trtllm_kv_cache_utilization]
metadata:
  model:
    path: "hf:Qwen/Qwen3-8B"
    container: "nvcr.io#nvidia/tensorrt-llm/release:latest"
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
    agg_workers: 1
    gpus_per_agg: 8
  backend_type: trtllm
  frontend_type: trtllm_serve
  benchmark:
    type: sa-bench
    isl: 1024
    osl: 128
