name: vllm-llm-d
job_directory: /site/outputs/7
nodes: 1
gpus_per_node: 8
sbatch:
  job-name: vllm-llm-d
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
required_paths:
  - path: /shared/images/llm-d.sqsh
    purpose: "an image"
    help: "import it, or correct its name or its alias in the cluster file's `containers`"
    compute_only: false
steps:
  - name: agg-0
    kind: worker
    role: agg
    rank: 0
    nodes: [n0]
    gpus: [0, 1, 2, 3]
    ports:
      http: 6100
    other_ports: [5200, 5400, 20000]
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
    argv: "vllm serve Qwen/Qwen3-8B --host 0.0.0.0 --port 6100 --served-model-name Qwen3-8B --device-ids 0,1,2,3 --tensor-parallel-size 4"
    log: n0_agg_w0.out
    ready:
      - kind: http
        address: "10.0.0.0"
        port: 6100
        path: /health
  - name: agg-1
    kind: worker
    role: agg
    index: 1
    rank: 0
    nodes: [n0]
    gpus: [4, 5, 6, 7]
    ports:
      http: 6132
    other_ports: [5201, 5401, 20050]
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
    argv: "vllm serve Qwen/Qwen3-8B --host 0.0.0.0 --port 6132 --served-model-name Qwen3-8B --device-ids 4,5,6,7 --tensor-parallel-size 4"
    log: n0_agg_w1.out
    ready:
      - kind: http
        address: "10.0.0.0"
        port: 6132
        path: /health
  - name: llm-d-epp
    role: llm-d-epp
    nodes: [n0]
    ports:
      grpc: 9002
      health: 9003
      metrics: 9090
    image: /shared/images/llm-d.sqsh
    argv: "epp --pool-name srtctl --secure-serving=false --metrics-endpoint-auth=false --config-file /logs/llm-d-epp-config.yaml --grpc-port 9002 --grpc-health-port 9003 --metrics-port 9090"
    log: service_llm-d-epp.out
    after: [agg-0, agg-1]
  - name: frontend-0
    kind: frontend
    role: llm-d
    nodes: [n0]
    ports:
      http: 8000
      admin: 9901
    image: /shared/images/llm-d.sqsh
    argv: "envoy --config-path /logs/llm-d-envoy.yaml --disable-hot-restart"
    log: n0_router_0.out
    after: [agg-0, agg-1]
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
      SRT_AGG_IPS: "10.0.0.0,10.0.0.0"
      SRT_AGG_ENDPOINTS: "10.0.0.0:6100,10.0.0.0:6132"
      SRTCTL_FRONTEND_TYPE: llm-d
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
  llm-d-endpoints.yaml: |
    endpoints:
      - name: agg-0
        address: "10.0.0.0"
        port: "6100"
        labels:
          llm-d.ai/role: prefill-decode
      - name: agg-1
        address: "10.0.0.0"
        port: "6132"
        labels:
          llm-d.ai/role: prefill-decode
  llm-d-epp-config.yaml: |
    apiVersion: llm-d.ai/v1alpha1
    kind: EndpointPickerConfig
    plugins:
      - type: queue-scorer
      - name: file-discovery
        type: file-discovery
        parameters:
          path: /logs/llm-d-endpoints.yaml
    schedulingProfiles:
      - name: default
        plugins:
          - pluginRef: queue-scorer
    dataLayer:
      discovery:
        pluginRef: file-discovery
  llm-d-envoy.yaml: |
    admin:
      address:
        socket_address: {address: 0.0.0.0, port_value: 9901}
    static_resources:
      listeners:
        - name: api
          address:
            socket_address: {address: 0.0.0.0, port_value: 8000}
          filter_chains:
            - filters:
                - name: envoy.filters.network.http_connection_manager
                  typed_config:
                    "@type": type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
                    stat_prefix: api
                    stream_idle_timeout: 0s
                    route_config:
                      virtual_hosts:
                        - name: api
                          domains: ["*"]
                          routes:
                            - match: {prefix: /}
                              route: {cluster: picked, timeout: 0s}
                    http_filters:
                      - name: envoy.filters.http.ext_proc
                        typed_config:
                          "@type": type.googleapis.com/envoy.extensions.filters.http.ext_proc.v3.ExternalProcessor
                          grpc_service:
                            envoy_grpc: {cluster_name: picker}
                          message_timeout: 1000s
                          processing_mode:
                            request_header_mode: SEND
                            request_body_mode: FULL_DUPLEX_STREAMED
                            request_trailer_mode: SEND
                            response_header_mode: SEND
                            response_body_mode: FULL_DUPLEX_STREAMED
                            response_trailer_mode: SEND
                      - name: envoy.filters.http.router
                        typed_config:
                          "@type": type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
      clusters:
        - name: picked
          type: ORIGINAL_DST
          lb_policy: CLUSTER_PROVIDED
          connect_timeout: 60s
          original_dst_lb_config: {use_http_header: true, http_header_name: x-gateway-destination-endpoint}
          circuit_breakers:
            thresholds: [{max_connections: 65535, max_pending_requests: 65535, max_requests: 65535}]
        - name: picker
          type: STATIC
          connect_timeout: 60s
          circuit_breakers:
            thresholds: [{max_connections: 65535, max_pending_requests: 65535, max_requests: 65535}]
          typed_extension_protocol_options:
            envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
              "@type": type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
              explicit_http_config:
                http2_protocol_options: {}
          load_assignment:
            cluster_name: picker
            endpoints:
              - lb_endpoints:
                  - endpoint:
                      address:
                        socket_address: {address: 127.0.0.1, port_value: 9002}
health:
  node: n0
  address: "10.0.0.0"
  port: 8000
  frontend: llm-d
  decode: 2
  probes:
    - kind: http
      address: "10.0.0.0"
      port: 9901
      path: /ready
    - kind: http
      address: "10.0.0.0"
      port: 9090
      path: /metrics
      pattern: "llm_d_epp_ready_endpoints(\\{[^}]*\\})? 2\\b"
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
      port: 6100
      path: /metrics
    - step: agg-1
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
    prefill_nodes: null
    prefill_workers: null
    gpus_per_prefill: null
    decode_nodes: null
    decode_workers: null
    gpus_per_decode: null
    agg_nodes: 1
    agg_workers: 2
    gpus_per_agg: 4
  backend_type: vllm
  frontend_type: llm-d
  benchmark:
    type: sa-bench
    isl: 1024
    osl: 128
