#!/usr/bin/env bash
# enter-container.sh STEP COMMAND...
# Runs on the bare node. It finds the first process of this job's running container of STEP, and runs COMMAND in that
# process's namespaces, folder and environment. That works alike under every container runtime.
set -uo pipefail
step=$1
shift

is_keeper() {
  local words
  mapfile -d '' words <"$1/cmdline" || return
  [[ ${words[1]-} == /srtctl/keep-task.sh && ${words[3]-} =~ ^/srtctl/steps/"$step"(_r[0-9]+)?\.sh$ ]] &&
    grep -qzxF "SRTCTL_OUTPUT_DIR=$SRTCTL_OUTPUT_DIR" "$1/environ"
} 2>/dev/null

for process in /proc/[0-9]* none; do
  is_keeper "$process" && break
done
if [[ $process == none ]]; then
  echo "srtctl: the container of $step has just ended; try again for a new one" >&2
  exit 1
fi

enter=("$(command -v nsenter || echo nsenter)" --target "${process#/proc/}" --mount --root --wd --preserve-credentials)
[[ $process/ns/user -ef /proc/self/ns/user ]] || enter+=(--user)
mapfile -d '' variables <"$process/environ"
for name in $(compgen -e); do [[ $name == TERM ]] || export -n "${name?}"; done
# The variables are exported and not passed to env, because other users can read a command line.
export "${variables[@]}" SRTCTL_VISIT=1 2>/dev/null
exec "${enter[@]}" -- /bin/sh /srtctl/keep-task.sh "$@"
