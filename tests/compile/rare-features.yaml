# What no example shows. Each variant has a golden plan.
schema: 2
base:
  name: rare
  model: {path: "hf:org/model", container: engine.sqsh, precision: fp8}
  resources: {gpu_type: gb200, gpus_per_node: 4}
  dynamo: {install: false}
  frontend: {enable_multiple_frontends: false}
override_dedicated:
  frontend: {placement: {node: dedicated}, enable_multiple_frontends: true, nginx_session_affinity: true, nginx_raise_ulimit: true}
  benchmark: {type: custom, command: run, placement: {node: dedicated}, colocate_with_frontend: false}
  roles: {agg: {nodes: 2, workers: 2, args: {tp-size: 4}, env: {WHERE: "{node}:{node_id} {{x}}", HF_HOME: /cache}}}
  services: [{name: etcd, type: etcd, placement: {node: dedicated}}, {name: nats, type: nats, external: "bus:4222"}]
override_source_build:
  dynamo: {install: true, source: {rev: v1.4.2, patches: ['tokio = "1"']}}
  setup_script: patch.sh
  frontend: {worker_selection: {policy: least-loaded}, numa_bind: true}
  roles: {agg: {workers: 1, args: {tp-size: 4}}}
override_vllm_per_gpu:
  engine: {type: vllm, dp_launch_mode: per_gpu, set_visible_devices: true, connector: kvbm}
  roles: {agg: {workers: 1, gpus: 2, args: {data-parallel-size: 2}, env: {DYN_CONNECTOR: kvbm}}}
override_vllm_spanning:
  engine: {type: vllm, connector: lmcache-mp}
  roles: {agg: {nodes: 2, workers: 1, args: {data-parallel-size: 1, tensor-parallel-size: 8}}}
override_vllm_router_replicas:
  engine: vllm
  frontend: {type: vllm-router}
  roles: {agg: {nodes: 2, workers: 1, args: {data-parallel-size: 4, tensor-parallel-size: 2}}}
override_moriio:
  engine: {type: vllm, connector: moriio}
  frontend: {type: vllm-router}
  roles: &small_pair
    prefill: {nodes: 1, workers: 1, gpus: 1}
    decode: {nodes: colocate, workers: 1, gpus: 1}
override_llm_d_disagg:
  engine: vllm
  frontend: {type: llm-d, epp_config: {plugins: [{type: disagg-profile-handler}]}}
  roles: *small_pair
override_trtllm_straddling:
  engine: {type: trtllm, numa_cpu_bind: true, numa_memory_bind: local}
  roles: {agg: {nodes: 3, workers: 2, gpus: 6, args: {tensor_parallel_size: 6}}}
override_nsys:
  engine: vllm
  profiling: {type: nsys, aggregated: {start_step: 2, stop_step: 6, capture_scope: selected, worker_index: 1}}
  roles: {agg: {workers: 2, gpus: 1}}
override_pools:
  frontend: {type: none}
  services:
    - {name: ray, type: ray, nodes: 2}
    - name: train
      placement: {pool: ray}
      terminal: true
      command: [train, "--rank={index}", "--peers={pool_ips}"]
      source: {git: /repositories/train, rev: v1, path: app}
      build_command: [make]
override_per_worker_service:
  roles: {agg: {workers: 2, gpus: 1}}
  services:
    - {name: watch, command: [watch-gpu, "{worker_role}-{worker_index}"], placement: {node: workers, per: worker}}
    - {name: host, type: node-exporter, container: exporter.sqsh}
