variant: override_vllm_per_gpu
name: rare_vllm_per_gpu
job_directory: /site/outputs/7
nodes: 1
gpus_per_node: 4
sbatch:
  job-name: rare_vllm_per_gpu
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
  - name: etcd
    role: etcd
    nodes: [n0]
    ports:
      client: 2379
      peer: 2380
    image: engine.sqsh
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
    gpus: [0]
    ports:
      sys: 7500
      rpc: 8400
    other_ports: [5601, 5600, 5200, 5400, 20000]
    image: engine.sqsh
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7500"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      DYN_CONNECTOR: kvbm
      CUDA_VISIBLE_DEVICES: "0"
      DYN_KVBM_LEADER_ZMQ_PUB_PORT: "5600"
      DYN_KVBM_LEADER_ZMQ_ACK_PORT: "5601"
      DYN_VLLM_KV_EVENT_PORT: "5200"
      VLLM_NIXL_SIDE_CHANNEL_PORT: "5400"
      VLLM_NIXL_SIDE_CHANNEL_HOST: "10.0.0.0"
      VLLM_PORT: "20000"
    argv: 'python3 -m dynamo.vllm --model org/model --served-model-name model --request-plane tcp --kv-transfer-config ''{"kv_connector": "DynamoConnector", "kv_role": "kv_both", "kv_connector_module_path": "kvbm.vllm_integration.connector"}'' --data-parallel-rank 0 --data-parallel-address 10.0.0.0 --data-parallel-rpc-port 8400 --data-parallel-size 2'
    log: n0_agg_w0.out
    after: [etcd]
  - name: agg-0.1
    kind: worker
    role: agg
    rank: 1
    nodes: [n0]
    gpus: [1]
    ports:
      sys: 7501
    other_ports: [5601, 5600, 5201, 5400, 20050]
    image: engine.sqsh
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7501"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      DYN_CONNECTOR: kvbm
      CUDA_VISIBLE_DEVICES: "1"
      DYN_KVBM_LEADER_ZMQ_PUB_PORT: "5600"
      DYN_KVBM_LEADER_ZMQ_ACK_PORT: "5601"
      DYN_VLLM_KV_EVENT_PORT: "5201"
      VLLM_NIXL_SIDE_CHANNEL_PORT: "5400"
      VLLM_NIXL_SIDE_CHANNEL_HOST: "10.0.0.0"
      VLLM_PORT: "20050"
    argv: 'python3 -m dynamo.vllm --model org/model --served-model-name model --request-plane tcp --kv-transfer-config ''{"kv_connector": "DynamoConnector", "kv_role": "kv_both", "kv_connector_module_path": "kvbm.vllm_integration.connector"}'' --data-parallel-rank 1 --data-parallel-address 10.0.0.0 --data-parallel-rpc-port 8400 --data-parallel-size 2'
    log: n0_agg_w0_dp1.out
    after: [etcd]
  - name: frontend-0
    kind: frontend
    role: dynamo
    nodes: [n0]
    ports:
      http: 8000
    mpi: pmix
    image: engine.sqsh
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
    argv: "python3 -m dynamo.frontend --http-port=8000"
    log: n0_frontend_0.out
    after: [etcd]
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
      port: 7500
      path: /metrics
    - step: frontend-0
      node: n0
      port: 8000
      path: /metrics
  request_gauges: ["vllm:num_requests_running", "vllm:num_requests_waiting", dynamo_frontend_inflight_requests]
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
    agg_nodes: null
    agg_workers: 1
    gpus_per_agg: 2
  backend_type: vllm
  frontend_type: dynamo
  benchmark:
    type: manual
    isl: null
    osl: null
