# MI355X nodes, with power from AMD's device metrics exporter.
cluster: mi355x
default_account: benchmarks
default_partition: compute
default_gpu_type: mi355x
gpus_per_node: 8
use_segment_sbatch_directive: false
use_exclusive_sbatch_directive: true
visible_devices_env: ROCR_VISIBLE_DEVICES

default_mounts:
  /dev/kfd: /dev/kfd
  /dev/dri: /dev/dri

default_gpu_exporter:
  kind: custom
  container_image: rocm/device-metrics-exporter:v1.4.0
  port: 5000
  command: env AMD_GPU_GET_CACHE_TTL=0s /home/amd/tools/entrypoint.sh
  gpu_labels: {index: gpu_id, identity: serial_number}
  gpu_metrics:
    power: {metric: gpu_power_usage, scope: gpu_device_power_as_reported_by_amd_device_metrics_exporter}
    gpu_util: {metric: gpu_gfx_activity}
    temperature: {metric: gpu_junction_temperature}
