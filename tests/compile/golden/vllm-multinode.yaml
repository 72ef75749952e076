name: vllm-multinode
job_directory: /site/outputs/7
nodes: 2
gpus_per_node: 8
sbatch:
  job-name: vllm-multinode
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
  - name: agg-0
    kind: worker
    role: agg
    rank: 0
    nodes: [n0]
    gpus: [0, 1, 2, 3, 4, 5, 6, 7]
    ports:
      http: 8000
    other_ports: [5200, 5400]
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
    env_unset: [VLLM_PORT]
    argv: "vllm serve Qwen/Qwen3-8B --host 0.0.0.0 --port 8000 --master-addr 10.0.0.0 --nnodes 2 --node-rank 0 --served-model-name Qwen3-8B --device-ids 0,1,2,3,4,5,6,7 --pipeline-parallel-size 2 --tensor-parallel-size 8"
    log: n0_agg_w0.out
  - name: agg-0.1
    kind: worker
    role: agg
    rank: 1
    nodes: [n1]
    gpus: [0, 1, 2, 3, 4, 5, 6, 7]
    other_ports: [5201, 5401]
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
      VLLM_NIXL_SIDE_CHANNEL_HOST: "10.0.0.1"
    env_unset: [VLLM_PORT]
    argv: "vllm serve Qwen/Qwen3-8B --master-addr 10.0.0.0 --nnodes 2 --node-rank 1 --headless --served-model-name Qwen3-8B --device-ids 0,1,2,3,4,5,6,7 --pipeline-parallel-size 2 --tensor-parallel-size 8"
    log: n1_agg_w0.out
  - name: benchmark
    kind: benchmark
    role: custom
    nodes: [n0]
    image: "vllm/vllm-openai:latest"
    env:
      SRT_AGG_IPS: "10.0.0.0"
      SRT_AGG_ENDPOINTS: "10.0.0.0:8000"
      SRTCTL_FRONTEND_TYPE: vllm
      SRT_FRONTEND_HOST: "10.0.0.0"
      SRT_FRONTEND_PORT: "8000"
      SRT_GPUS_PER_NODE: "8"
      SRT_BENCHMARK_TYPE: custom
      SRT_LOG_DIR: /logs
      SRTCTL_BIN: /srtctl/bin/srtctl
      SRT_WORKER_NODES: "n0,n1"
      AIPERF_SERVER_METRICS_URLS: "http://10.0.0.0:8000/metrics"
    argv: 'bash -lc ''curl --fail --silent "http://$SRT_FRONTEND_HOST:$SRT_FRONTEND_PORT/v1/models"'''
    log: benchmark.out
    stage: measure
    lifetime: task
health:
  node: n0
  address: "10.0.0.0"
  port: 8000
  frontend: vllm
  decode: 1
  probes:
    - kind: http
      address: "10.0.0.0"
      port: 8000
      path: /health
    - kind: http
      address: "10.0.0.0"
      port: 8000
      path: /v1/models
      counts:
        - label: model
          at_least: 1
          paths: [data]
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
      model: Qwen3-8B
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
    prefill_nodes: null
    prefill_workers: null
    gpus_per_prefill: null
    decode_nodes: null
    decode_workers: null
    gpus_per_decode: null
    agg_nodes: 2
    agg_workers: 1
    gpus_per_agg: 16
  backend_type: vllm
  frontend_type: vllm
  benchmark:
    type: custom
    isl: null
    osl: null
