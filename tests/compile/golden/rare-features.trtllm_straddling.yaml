variant: override_trtllm_straddling
name: rare_trtllm_straddling
job_directory: /site/outputs/7
nodes: 3
gpus_per_node: 4
sbatch:
  job-name: rare_trtllm_straddling
  output: "/site/outputs/%j/logs/sweep_%j.log"
  nodes: "3"
  ntasks: "12"
  ntasks-per-node: "4"
  gpus-per-node: "4"
  segment: "3"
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
    nodes: [n0, n1]
    gpus: [0, 1, 2, 3]
    node_gpus: [[0, 1, 2, 3], [0, 1]]
    ports:
      sys: 7500
    other_ports: [29500]
    ntasks: 6
    task_nodes: [n0, n0, n0, n0, n1, n1]
    mpi: pmix
    image: engine.sqsh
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
    argv: "bash /srtctl/mask-gpus.sh CUDA_VISIBLE_DEVICES 'n0=0,1,2,3 n1=0,1' bash /srtctl/bind-to-gpu-numa.sh cpu+memory trtllm-llmapi-launch python3 -m dynamo.trtllm --model-path org/model --served-model-name model --extra-engine-args /logs/trtllm_config_agg.yaml --request-plane tcp --publish-metrics"
    log: n0_agg_w0.out
    after: [etcd]
    fatal_patterns: ["Rank\\d+ Task exit code: -?[1-9]", "Failed to initialize executor"]
  - name: agg-1
    kind: worker
    role: agg
    index: 1
    rank: 0
    nodes: [n2, n1]
    gpus: [0, 1, 2, 3]
    node_gpus: [[0, 1, 2, 3], [2, 3]]
    ports:
      sys: 7502
    other_ports: [29502]
    ntasks: 6
    task_nodes: [n2, n2, n2, n2, n1, n1]
    mpi: pmix
    image: engine.sqsh
    srun_options:
      oversubscribe: ""
      cpu-bind: "verbose,none"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7502"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
      TRTLLM_EPLB_SHM_NAME: moe_shared_7_agg_1
      MASTER_ADDR: n2
      MASTER_PORT: "29502"
    argv: "bash /srtctl/mask-gpus.sh CUDA_VISIBLE_DEVICES 'n2=0,1,2,3 n1=2,3' bash /srtctl/bind-to-gpu-numa.sh cpu+memory trtllm-llmapi-launch python3 -m dynamo.trtllm --model-path org/model --served-model-name model --extra-engine-args /logs/trtllm_config_agg.yaml --request-plane tcp --publish-metrics"
    log: n2_agg_w1.out
    after: [etcd]
    fatal_patterns: ["Rank\\d+ Task exit code: -?[1-9]", "Failed to initialize executor"]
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
file_texts:
  trtllm_config_agg.yaml: |
    tensor_parallel_size: 6
    enable_iter_perf_stats: false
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
    - step: agg-1
      node: n2
      port: 7502
      path: /metrics
    - step: frontend-0
      node: n0
      port: 8000
      path: /metrics
  request_gauges: [dynamo_frontend_inflight_requests]
  waiting_gauges: [trtllm_num_requests_waiting]
  kv_gauges: [trtllm_kv_cache_utilization]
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
    agg_nodes: 3
    agg_workers: 2
    gpus_per_agg: 6
  backend_type: trtllm
  frontend_type: dynamo
  benchmark:
    type: manual
    isl: null
    osl: null
