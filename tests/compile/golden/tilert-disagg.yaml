name: tilert-disagg
job_directory: /site/outputs/7
nodes: 2
gpus_per_node: 8
sbatch:
  job-name: tilert-disagg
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
required_paths:
  - path: /shared/models/GLM-5
    purpose: "the model"
    help: "correct `model.path`, or give it an alias in the cluster file's `model_paths`"
    compute_only: false
  - path: /shared/images/tilert.sqsh
    purpose: "an image"
    help: "import it, or correct its name or its alias in the cluster file's `containers`"
    compute_only: false
  - path: /shared/images/vllm-tilert.sqsh
    purpose: "an image"
    help: "import it, or correct its name or its alias in the cluster file's `containers`"
    compute_only: false
steps:
  - name: prefill-0
    kind: worker
    role: prefill
    rank: 0
    nodes: [n0]
    gpus: [0, 1, 2, 3, 4, 5, 6, 7]
    ports:
      http: 6100
      nixl: 5400
    other_ports: [5200, 20000]
    image: /shared/images/vllm-tilert.sqsh
    mounts: ["/site/outputs/7/logs:/logs", "/site/outputs/7/runtime:/srtctl", "/shared/models/GLM-5:/model", "/site/configs:/configs"]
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
    argv: 'vllm serve /model --host 0.0.0.0 --port 6100 --served-model-name GLM-5 --device-ids 0,1,2,3,4,5,6,7 --kv-transfer-config ''{"kv_connector": "TileRTConnector", "kv_connector_module_path": "tilert.pd_vllm.prefill_connector", "kv_role": "kv_producer"}'' --return-tokens-as-token-ids --tensor-parallel-size 8'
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
      control: 5401
    image: /shared/images/tilert.sqsh
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7501"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
    argv: "python -m tilert.pd_vllm.decode_server --engine tilert --http-port 6100 --ctrl-port 5401 --model glm5 --model-weights-dir /model/tilert"
    log: n1_decode_w0.out
    ready:
      - kind: http
        address: "10.0.0.1"
        port: 6100
        path: /health
  - name: frontend-0
    kind: frontend
    role: tilert-router
    nodes: [n0]
    ports:
      http: 8000
    image: /shared/images/tilert.sqsh
    argv: "python -m tilert.pd_vllm.pd_router --vllm-url http://10.0.0.0:6100 --decode 10.0.0.1:5401:6100 --host 0.0.0.0 --port 8000 --model-path /model"
    log: n0_router_0.out
    after: [prefill-0, decode-0]
health:
  node: n0
  address: "10.0.0.0"
  port: 8000
  frontend: tilert-router
  prefill: 1
  decode: 1
  probes:
    - kind: http
      address: "10.0.0.0"
      port: 8000
      path: /health
      pattern: '"status"\s*:\s*"ok"'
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
      body: '{"model": "GLM-5", "prompt": "The capital of France is", "max_tokens": 4}'
model: /shared/models/GLM-5
served_model: GLM-5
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
      model: GLM-5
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
      node: n1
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
    path: /shared/models/GLM-5
    container: /shared/images/tilert.sqsh
    precision: bf16
  resources:
    gpu_type: b200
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
  backend_type: tilert
  frontend_type: tilert-router
  benchmark:
    type: manual
    isl: null
    osl: null
