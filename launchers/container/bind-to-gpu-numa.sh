#!/usr/bin/env bash
# bind-to-gpu-numa.sh cpu|cpu+memory COMMAND...: runs COMMAND on the NUMA node beside this task's GPU.
set -euo pipefail

gpu=${SLURM_LOCALID:-0}
IFS=, read -ra visible <<<"${CUDA_VISIBLE_DEVICES-}"
bus=$(nvidia-smi --id="${visible[gpu]:-$gpu}" --query-gpu=pci.bus_id --format=csv,noheader)
bus=${bus,,}
node=$(<"/sys/bus/pci/devices/${bus: -12}/numa_node")

binding=(numactl "--cpunodebind=$node")
if [[ $1 == cpu+memory ]]; then binding+=("--membind=$node"); fi
if ((node < 0)); then binding=(); fi
exec "${binding[@]}" "${@:2}"
