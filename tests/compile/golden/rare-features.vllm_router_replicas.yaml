variant: override_vllm_router_replicas
name: rare_vllm_router_replicas
job_directory: /site/outputs/7
nodes: 2
gpus_per_node: 4
sbatch:
  job-name: rare_vllm_router_replicas
  output: "/site/outputs/%j/logs/sweep_%j.log"
  nodes: "2"
  ntasks: "2"
  ntasks-per-node: "1"
  gpus-per-node: "4"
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
    gpus: [0, 1, 2, 3]
    ports:
      http: 6100
      rpc: 8400
    other_ports: [5200, 5400]
    image: engine.sqsh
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
    argv: "vllm serve org/model --host 0.0.0.0 --port 6100 --data-parallel-size-local 2 --data-parallel-start-rank 0 --data-parallel-hybrid-lb --data-parallel-address 10.0.0.0 --data-parallel-rpc-port 8400 --served-model-name model --device-ids 0,1,2,3 --data-parallel-size 4 --tensor-parallel-size 2"
    log: n0_agg_w0.out
  - name: agg-0.1
    kind: worker
    role: agg
    rank: 1
    nodes: [n1]
    gpus: [0, 1, 2, 3]
    ports:
      http: 6100
    other_ports: [5202, 5400]
    image: engine.sqsh
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7501"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      DYN_VLLM_KV_EVENT_PORT: "5202"
      VLLM_NIXL_SIDE_CHANNEL_PORT: "5400"
      VLLM_NIXL_SIDE_CHANNEL_HOST: "10.0.0.1"
    env_unset: [VLLM_PORT]
    argv: "vllm serve org/model --host 0.0.0.0 --port 6100 --data-parallel-size-local 2 --data-parallel-start-rank 2 --data-parallel-hybrid-lb --data-parallel-address 10.0.0.0 --data-parallel-rpc-port 8400 --served-model-name model --device-ids 0,1,2,3 --data-parallel-size 4 --tensor-parallel-size 2"
    log: n1_agg_w0.out
  - name: frontend-0
    kind: frontend
    role: vllm-router
    nodes: [n0]
    ports:
      http: 8000
    image: engine.sqsh
    argv: "vllm-router --worker-urls http://10.0.0.0:6100 http://10.0.0.1:6100 --host 0.0.0.0 --port 8000 --worker-startup-timeout-secs 1800"
    log: n0_router_0.out
health:
  node: n0
  address: "10.0.0.0"
  port: 8000
  frontend: vllm-router
  decode: 2
  probes:
    - kind: http
      address: "10.0.0.0"
      port: 8000
      path: /workers
      counts:
        - label: "agg worker"
          at_least: 2
          paths: [stats.decode_count, stats.regular_count]
          where: {}
    - kind: http
      address: "10.0.0.0"
      port: 6100
      path: /health
    - kind: http
      address: "10.0.0.1"
      port: 6100
      path: /health
    - kind: http
      address: "10.0.0.0"
      port: 8000
      path: /v1/completions
      body: '{"model": "model", "prompt": "The capital of France is", "max_tokens": 4}'
model: org/model
served_model: model
benchmarks:
  - name: main
    type: manual
    client: command
    step: ""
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
      node: n0
      port: 6100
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
    agg_workers: 1
    gpus_per_agg: 8
  backend_type: vllm
  frontend_type: vllm-router
  benchmark:
    type: manual
    isl: null
    osl: null
