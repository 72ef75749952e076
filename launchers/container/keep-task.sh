#!/bin/sh
# keep-task.sh PROGRAM WORD...
# The first process in each container. It runs PROGRAM, and tells the job on standard error when that starts and ends,
# so that the container runtime's time before and after is not counted as the program's.
#
# Slurm signals every process of a step, and so would also end the runtime's own: the one that deletes an unpacked
# image, or those that serve Apptainer's file system. The job therefore sends signals that programs ignore. Here
# SIGURG becomes SIGTERM, and SIGWINCH becomes SIGKILL, for PROGRAM and its descendants alone.
#
# An image may have no program but its shell, so this script needs no other.

# An enroot image keeps its variables in a file that Apptainer does not read, so this script reads it.
read_image_environment() {
  while IFS='=' read -r keep_name keep_value; do
    case $keep_name in
      '' | [0-9]* | *[!A-Za-z0-9_]*) continue ;;
      PATH) keep_value=${keep_value#\"} && PATH=${keep_value%\"} ;;
      LD_LIBRARY_PATH) export LD_LIBRARY_PATH="$keep_value${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" ;;
      *) eval "[ -n \"\${$keep_name+set}\" ]" || export "$keep_name=$keep_value" ;;
    esac
  done </etc/environment
}

# shellcheck disable=SC2317  # The traps call it.
list_family() {
  echo "$1"
  for keep_list in /proc/"$1"/task/*/children; do
    keep_children=
    read -r keep_children <"$keep_list"
    for keep_child in $keep_children; do list_family "$keep_child"; done
  done
}

# shellcheck disable=SC2317,SC2046  # Each line is one process id.
signal_program() {
  keep_interrupted=yes
  kill -s "$1" $(list_family "$keep_program")
} 2>/dev/null

report() {
  echo "srtctl: container: $1 ${SLURM_PROCID-0} ${SLURM_STEP_NUM_TASKS-1} ${SLURMD_NODENAME-unknown} $2" >&2
}

if [ -n "${APPTAINER_CONTAINER-}" ]; then
  if [ ! -d /.singularity.d/env ] && [ -r /etc/environment ]; then read_image_environment; fi
  # The user's own home folder is not mounted, and programs keep their caches there.
  mkdir -p "$HOME" 2>/dev/null
fi

# `srtctl exec` needs its terminal, and nobody waits for its reports.
if [ -n "${SRTCTL_VISIT-}" ]; then exec "$@"; fi

trap 'keep_interrupted=yes' TERM
trap 'signal_program TERM' URG
trap 'signal_program KILL' WINCH
# A shell's background commands ignore SIGINT. Undo that, because profilers are stopped with SIGINT.
(trap - INT QUIT && exec "$@") &
keep_program=$!
report started 0

keep_interrupted=yes
while [ -n "$keep_interrupted" ]; do
  keep_interrupted=
  wait "$keep_program" 2>/dev/null
  keep_status=$?
done
report ended "$keep_status"
exit "$keep_status"
