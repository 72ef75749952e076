# GB200 racks with Arm compute nodes, an x86 login node and weights on node-local disks.
cluster: nvl72
default_account: benchmarks
default_partition: gb200
default_time_limit: "04:00:00"
default_gpu_type: gb200
gpus_per_node: 4
use_exclusive_sbatch_directive: true
network_interface: eth0

srtctl_root: /shared/srtctl
compute_arch: aarch64
compute_binaries:
  aarch64: /shared/srtctl/bin/srtctl-aarch64
compute_only_paths: [/raid]

model_paths:
  hf:Qwen/Qwen3-8B: /raid/models/Qwen3-8B
containers:
  nginx: /shared/images/nginx.sqsh
  dcgm-exporter: /shared/images/dcgm-exporter.sqsh
default_mounts:
  /shared/hf-cache: /hf-cache

default_health_check:
  max_attempts: 720
  interval_seconds: 10
default_gpu_exporter:
  container_image: /shared/images/dcgm-exporter.sqsh
  port: 19401  # The site's own exporter holds 9401.
log_signatures:
  - text: IMEX channel
    kind: fabric
    retry: elsewhere
    help: the node's IMEX daemon is down
