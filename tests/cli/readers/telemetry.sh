#!/usr/bin/env bash
mkdir -p hwmon/hwmon0/device
echo power_meter >hwmon/hwmon0/name
echo 'Grace Power Socket 0' >hwmon/hwmon0/device/power1_oem_info
echo 90000000 >hwmon/hwmon0/device/power1_average

# An exporter serves until it is stopped.
srtctl() {
  [[ $1 == exporter ]] || { command srtctl "$@"; return; }
  [[ $2 != cpu ]] || set -- "$@" --hwmon-root hwmon
  env srtctl "$@" &
  until curl --silent --fail --noproxy '*' "http://localhost:$4/metrics"; do kill -0 $! && sleep 0.05 || return; done
  kill $!
}

export SRT_LOG_DIR=$PWD/logs SRT_MEASUREMENT_WINDOW_DIR=$PWD/logs/power/windows
cat >load-test <<'END'
#!/bin/sh
start=$(date +%s.%N)
sleep 0.1
echo "{\"benchmark_start_time_unix\": $start, \"benchmark_end_time_unix\": $(date +%s.%N), \"duration\": 0.1}" >"$4"
END
chmod +x load-test
