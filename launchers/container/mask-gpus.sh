#!/usr/bin/env bash
# mask-gpus.sh VARIABLE 'NODE=GPUS...' COMMAND...: runs COMMAND with VARIABLE set to this node's GPUS.
set -euo pipefail

for mask in $2; do
  if [[ ${mask%=*} == "${SRTCTL_NODE:-$SLURMD_NODENAME}" ]]; then export "$1=${mask##*=}"; fi
done
exec "${@:3}"
