variant: override_moriio
name: rare_moriio
job_directory: /site/outputs/7
nodes: 1
gpus_per_node: 4
sbatch:
  job-name: rare_moriio
  output: "/site/outputs/%j/logs/sweep_%j.log"
  nodes: "1"
  ntasks: "1"
  ntasks-per-node: "1"
  gpus-per-node: "4"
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
    gpus: [0]
    ports:
      http: 6100
      moriio-handshake: 26000
      moriio-notify: 27000
      nixl: 5400
    other_ports: [5200, 20000]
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
      VLLM_PORT: "20000"
    argv: 'vllm serve org/model --host 0.0.0.0 --port 6100 --served-model-name model --kv-transfer-config ''{"kv_connector": "MoRIIOConnector", "kv_role": "kv_producer", "kv_connector_extra_config": {"proxy_ip": "10.0.0.0", "proxy_ping_port": "36367", "http_port": "6100", "handshake_port": "26000", "notify_port": "27000"}}'' --device-ids 0'
    log: n0_prefill_w0.out
  - name: decode-0
    kind: worker
    role: decode
    rank: 0
    nodes: [n0]
    gpus: [1]
    ports:
      http: 6132
      moriio-handshake: 26001
      moriio-notify: 27001
      nixl: 5401
    other_ports: [5201, 20050]
    image: engine.sqsh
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
    argv: 'vllm serve org/model --host 0.0.0.0 --port 6132 --served-model-name model --kv-transfer-config ''{"kv_connector": "MoRIIOConnector", "kv_role": "kv_consumer", "kv_connector_extra_config": {"proxy_ip": "10.0.0.0", "proxy_ping_port": "36367", "http_port": "6132", "handshake_port": "26001", "notify_port": "27001"}}'' --device-ids 1'
    log: n0_decode_w0.out
  - name: frontend-0
    kind: frontend
    role: vllm-router
    nodes: [n0]
    ports:
      http: 8000
      discovery: 36367
    image: engine.sqsh
    argv: "vllm-router --vllm-pd-disaggregation --kv-connector moriio --vllm-discovery-address 0.0.0.0:36367 --host 0.0.0.0 --port 8000 --worker-startup-timeout-secs 1800"
    log: n0_router_0.out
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
      path: /health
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
    path: "hf:org/model"
    container: engine.sqsh
    precision: fp8
  resources:
    gpu_type: gb200
    gpus_per_node: 4
    prefill_nodes: 1
    prefill_workers: 1
    gpus_per_prefill: 1
    decode_nodes: 0
    decode_workers: 1
    gpus_per_decode: 1
    agg_nodes: null
    agg_workers: null
    gpus_per_agg: null
  backend_type: vllm
  frontend_type: vllm-router
  benchmark:
    type: manual
    isl: null
    osl: null
