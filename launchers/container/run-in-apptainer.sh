#!/usr/bin/env bash
# run-in-apptainer.sh writable|readonly VERB WORD...
# Runs on the bare node, for each task. It is `apptainer VERB WORD...`, with the options that only the node can choose.
set -uo pipefail
root=$1
options=("$2")
shift 2

if ! command -v apptainer >/dev/null; then
  echo "FATAL: apptainer is not in the job's PATH on ${SLURMD_NODENAME:-this node}" >&2
  exit 127
fi

[[ ! -e /dev/nvidiactl ]] || options+=(--nv)
[[ ! -e /dev/kfd ]] || options+=(--rocm)
[[ ! -d ${PMIX_SERVER_TMPDIR-} ]] || options+=(--bind "$PMIX_SERVER_TMPDIR")
# An unprivileged user mounts an image through FUSE. Where the node does not allow that, the image is unpacked.
[[ -w /dev/fuse ]] || options+=(--unsquash)

# Some processes outlive Apptainer and go on writing into its folder: a program's background children, and the
# unsquashfs that unpacks the image, which ignores SIGTERM as the first process of a container of its own. No parent or
# process group sets them apart from other tasks, so they are found by their variables.
# shellcheck disable=SC2317  # The trap calls it.
kill_leftovers() {
  local mark="^(APPTAINER_CONTAINER|SRTCTL_CONTAINER_FOLDER)=.*/${APPTAINER_TMPDIR##*/}(/|$)" process
  while IFS=/ read -r _ _ process _; do
    # A process outside any container has only inherited the variables, as a job does that the program has submitted.
    [[ /proc/$process/ns/mnt -ef /proc/self/ns/mnt ]] || kill -KILL "$process" 2>/dev/null
  done < <(grep -lszE "$mark" /proc/[0-9]*/environ)
}

# A process may write once more after it is killed, or may have been starting just then. So this tries several times.
# shellcheck disable=SC2317  # The trap calls it.
remove_folder() {
  trap '' TERM
  local complaint
  for _ in {1..20}; do
    kill_leftovers
    chmod -Rf u+rwX "$APPTAINER_TMPDIR"
    complaint=$(rm -rf "$APPTAINER_TMPDIR" 2>&1) && return
    sleep 0.1
  done
  echo "$complaint" >&2
}

# SIGTERM, which a cancel sends, must not end this shell, because the shell has to delete the temporary folder below.
cancelled=false
trap 'cancelled=true' TERM

# Apptainer leaves a half-unpacked image behind if it is stopped. So all that it writes goes into a folder of ours.
# mktemp ignores SIGTERM, so that it cannot end between making the folder and printing its name.
APPTAINER_TMPDIR=$(trap '' TERM && mktemp -d "${APPTAINER_TMPDIR:-/tmp}/srtctl-container.XXXXXX") || exit
trap remove_folder EXIT
# Apptainer does not pass its own variables into the container, so the folder's name goes in under a second one.
export APPTAINER_TMPDIR SRTCTL_CONTAINER_FOLDER=$APPTAINER_TMPDIR

if [[ $root == writable ]]; then
  # Apptainer's --writable-tmpfs holds 64 MiB unless the site says otherwise, which is too little for pip.
  mkdir "$APPTAINER_TMPDIR/overlay" || exit
  # A setuid installation takes a folder as an overlay only in a user namespace.
  options+=(--userns --overlay "$APPTAINER_TMPDIR/overlay")
fi

# Slurm signals Apptainer itself once it runs. Apptainer would miss an earlier SIGTERM, so then it is not started.
if "$cancelled"; then exit 143; fi
apptainer --quiet "${options[@]}" "$@"
