#!/usr/bin/env bash
# run-with-sidecar.sh PORT TIMEOUT COUNT SIDECAR... ENGINE...
# Starts the engine, and then the sidecar once PORT accepts connections. The sidecar's command has COUNT words. When
# either program ends, the other is stopped.
set -euo pipefail
port=$1
timeout=$2
sidecar=("${@:4:$3}")
engine=("${@:4+$3}")

# In an MPI step, only the first task has a sidecar.
if ((${SLURM_PROCID:-0} > 0)); then exec "${engine[@]}"; fi

trap 'jobs -pr | xargs -r kill -TERM 2>/dev/null || true; wait' EXIT
"${engine[@]}" &
until (: <>"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do
  if ! kill -0 $! 2>/dev/null; then
    wait $!
    exit
  fi
  if ((SECONDS > timeout)); then
    echo "srtctl: the engine did not open its gRPC port $port within $timeout s"
    exit 1
  fi
  sleep 0.2
done
"${sidecar[@]}" &
wait -n
