variant: override_source_build
name: rare_source_build
job_directory: /site/outputs/7
nodes: 1
gpus_per_node: 4
sbatch:
  job-name: rare_source_build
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
    gpus: [0, 1, 2, 3]
    ports:
      sys: 7500
      nccl: 17500
    other_ports: [6100]
    image: engine.sqsh
    srun_options:
      export: "ALL,ENROOT_REMAP_ROOT=yes"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
      HEAD_NODE_IP: "10.0.0.0"
      DYN_SYSTEM_PORT: "7500"
      DYN_LOG: "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn"
    before: [[bash, /srtctl/run-setup-script.sh, /configs, patch.sh], [bash, /srtctl/install-dynamo.sh, /configs/dynamo-wheels, source, "https://github.com/ai-dynamo/dynamo.git", v1.4.2, 'tokio = "1"']]
    argv: "python3 -m dynamo.sglang --model-path org/model --served-model-name model --host 0.0.0.0 --port 6100 --nccl-port 17500 --request-plane tcp --tp-size 4"
    log: n0_agg_w0.out
    after: [etcd]
    setup_script: patch.sh
    dynamo:
      hash: v1.4.2
      cargo_patches: ['tokio = "1"']
  - name: frontend-0
    kind: frontend
    role: dynamo
    nodes: [n0]
    ports:
      http: 8000
    mpi: pmix
    image: engine.sqsh
    srun_options:
      export: "ALL,ENROOT_REMAP_ROOT=yes"
    env:
      ETCD_ENDPOINTS: "http://n0:2379"
      DYN_REQUEST_PLANE: tcp
      DYN_SKIP_SGLANG_LOG_FORMATTING: "1"
    before: [[bash, /srtctl/run-setup-script.sh, /configs, patch.sh], [bash, /srtctl/install-dynamo.sh, /configs/dynamo-wheels, source, "https://github.com/ai-dynamo/dynamo.git", v1.4.2, 'tokio = "1"']]
    argv: "numactl --cpunodebind=0 --membind=0 python3 -m dynamo.frontend --http-port=8000 --router-policy-config /logs/router_policy_config.yaml"
    log: n0_frontend_0.out
    after: [etcd]
    setup_script: patch.sh
    dynamo:
      hash: v1.4.2
      cargo_patches: ['tokio = "1"']
file_texts:
  router_policy_config.yaml: |
    worker_selection:
      policy: least-loaded
health:
  node: n0
  address: "10.0.0.0"
  port: 8000
  frontend: dynamo
  decode: 1
  probes:
    - kind: http
      address: "10.0.0.0"
      port: 8000
      path: /health
      counts:
        - label: "agg worker"
          at_least: 1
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
  request_gauges: ["sglang:num_running_reqs", "sglang:num_queue_reqs", "sglang:num_decode_prealloc_queue_reqs", dynamo_frontend_inflight_requests]
  waiting_gauges: ["sglang:num_queue_reqs", "sglang:num_decode_prealloc_queue_reqs"]
  kv_gauges: ["sglang:token_usage"]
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
    gpus_per_agg: 4
  backend_type: sglang
  frontend_type: dynamo
  benchmark:
    type: manual
    isl: null
    osl: null
  setup_script: patch.sh
