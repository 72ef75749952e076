variant: override_llm_d_disagg
name: rare_llm_d_disagg
job_directory: /site/outputs/7
nodes: 1
gpus_per_node: 4
sbatch:
  job-name: rare_llm_d_disagg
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
    argv: 'vllm serve org/model --host 0.0.0.0 --port 6100 --served-model-name model --kv-transfer-config ''{"kv_connector": "NixlConnector", "kv_role": "kv_both"}'' --device-ids 0'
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
    nodes: [n0]
    gpus: [1]
    ports:
      http: 6132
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
    argv: 'vllm serve org/model --host 0.0.0.0 --port 6132 --served-model-name model --kv-transfer-config ''{"kv_connector": "NixlConnector", "kv_role": "kv_both"}'' --device-ids 1'
    log: n0_decode_w0.out
    ready:
      - kind: http
        address: "10.0.0.0"
        port: 6132
        path: /health
  - name: llm-d-sidecar-0
    role: llm-d-sidecar
    nodes: [n0]
    ports:
      proxy: 6133
    image: engine.sqsh
    argv: "pd-sidecar --kv-connector nixlv2 --secure-proxy=false --port 6133 --model-server-port 6132"
    log: service_llm-d-sidecar-0.out
  - name: llm-d-epp
    role: llm-d-epp
    nodes: [n0]
    ports:
      grpc: 9002
      health: 9003
      metrics: 9090
    image: engine.sqsh
    argv: "epp --pool-name srtctl --secure-serving=false --metrics-endpoint-auth=false --config-file /logs/llm-d-epp-config.yaml --grpc-port 9002 --grpc-health-port 9003 --metrics-port 9090"
    log: service_llm-d-epp.out
    after: [prefill-0, decode-0]
  - name: frontend-0
    kind: frontend
    role: llm-d
    nodes: [n0]
    ports:
      http: 8000
      admin: 9901
    image: engine.sqsh
    argv: "envoy --config-path /logs/llm-d-envoy.yaml --disable-hot-restart"
    log: n0_router_0.out
    after: [prefill-0, decode-0]
file_texts:
  llm-d-endpoints.yaml: |
    endpoints:
      - name: prefill-0
        address: "10.0.0.0"
        port: "6100"
        labels:
          llm-d.ai/role: prefill
      - name: decode-0
        address: "10.0.0.0"
        port: "6133"
        labels:
          llm-d.ai/role: decode
  llm-d-epp-config.yaml: |
    apiVersion: llm-d.ai/v1alpha1
    kind: EndpointPickerConfig
    plugins:
      - type: disagg-profile-handler
      - name: file-discovery
        type: file-discovery
        parameters:
          path: /logs/llm-d-endpoints.yaml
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
  prefill: 1
  decode: 1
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
  frontend_type: llm-d
  benchmark:
    type: manual
    isl: null
    osl: null
