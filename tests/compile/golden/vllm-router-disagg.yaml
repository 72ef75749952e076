name: vllm-router-disagg
job_directory: /site/outputs/7
nodes: 1
gpus_per_node: 8
sbatch:
  job-name: vllm-router-disagg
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
    gpus: [0, 1, 2, 3]
    ports:
      http: 6100
      nixl: 5400
    other_ports: [5200, 20000]
    image: "vllm/vllm-openai:latest"
    mounts: ["/site/outputs/7/logs:/logs", "/site/outputs/7/runtime:/srtctl", "/site/configs:/configs"]
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7500"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      DYN_VLLM_KV_EVENT_PORT: "5200"
      VLLM_NIXL_SIDE_CHANNEL_PORT: "5400"
      VLLM_NIXL_SIDE_CHANNEL_HOST: "10.0.0.0"
      VLLM_PORT: "20000"
    argv: 'vllm serve Qwen/Qwen3-8B --host 0.0.0.0 --port 6100 --served-model-name Qwen3-8B --kv-transfer-config ''{"kv_connector": "NixlConnector", "kv_role": "kv_both"}'' --device-ids 0,1,2,3 --tensor-parallel-size 4'
    log: n0_prefill_w0.out
  - name: decode-0
    kind: worker
    role: decode
    rank: 0
    nodes: [n0]
    gpus: [4, 5, 6, 7]
    ports:
      http: 6132
      nixl: 5401
    other_ports: [5201, 20050]
    image: "vllm/vllm-openai:latest"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7501"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      DYN_VLLM_KV_EVENT_PORT: "5201"
      VLLM_NIXL_SIDE_CHANNEL_PORT: "5401"
      VLLM_NIXL_SIDE_CHANNEL_HOST: "10.0.0.0"
      VLLM_PORT: "20050"
    argv: 'vllm serve Qwen/Qwen3-8B --host 0.0.0.0 --port 6132 --served-model-name Qwen3-8B --kv-transfer-config ''{"kv_connector": "NixlConnector", "kv_role": "kv_both"}'' --device-ids 4,5,6,7 --tensor-parallel-size 4'
    log: n0_decode_w0.out
    restart:
      max_restarts: 3
  - name: frontend-0
    kind: frontend
    role: vllm-router
    nodes: [n0]
    ports:
      http: 8000
    image: "vllm/vllm-openai:latest"
    argv: "vllm-router --vllm-pd-disaggregation --prefill http://10.0.0.0:6100 5400 --decode http://10.0.0.0:6132 --host 0.0.0.0 --port 8000 --worker-startup-timeout-secs 1800"
    log: n0_router_0.out
  - name: benchmark-setup
    kind: hook
    role: benchmark-setup
    nodes: [n0]
    image: "vllm/vllm-openai:latest"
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
      SRT_DECODE_IPS: "10.0.0.0"
      SRT_DECODE_ENDPOINTS: "10.0.0.0:6132"
      SRTCTL_FRONTEND_TYPE: vllm-router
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
  frontend: vllm-router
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
      port: 6100
      path: /health
    - kind: http
      address: "10.0.0.0"
      port: 6132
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
    - step: prefill-0
      node: n0
      port: 6100
      path: /metrics
    - step: decode-0
      node: n0
      port: 6132
      path: /metrics
    - step: frontend-0
      node: n0
      port: 8000
      path: /metrics
  request_gauges: ["vllm:num_requests_running", "vllm:num_requests_waiting"]
  waiting_gauges: ["vllm:num_requests_waiting"]
  kv_gauges: ["vllm:kv_cache_usage_perc", "vllm:gpu_cache_usage_perc"]
metadata:
  model:
    path: "hf:Qwen/Qwen3-8B"
    container: "vllm/vllm-openai:latest"
    precision: bf16
  resources:
    gpu_type: h200
    gpus_per_node: 8
    prefill_nodes: 1
    prefill_workers: 1
    gpus_per_prefill: 4
    decode_nodes: 0
    decode_workers: 1
    gpus_per_decode: 4
    agg_nodes: null
    agg_workers: null
    gpus_per_agg: null
  backend_type: vllm
  frontend_type: vllm-router
  benchmark:
    type: sa-bench
    isl: 1024
    osl: 128
