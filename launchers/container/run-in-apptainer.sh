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

if [[ $root == writable ]]; then
  # Apptainer's --writable-tmpfs holds 64 MiB unless the site says otherwise, which is too little for pip.
  changes=$(mktemp -d "${APPTAINER_TMPDIR:-/tmp}/srtctl-overlay.XXXXXX") || exit
  trap 'chmod -R u+rwX "$changes"; rm -rf "$changes"' EXIT
  # A setuid installation takes a folder as an overlay only in a user namespace.
  options+=(--userns --overlay "$changes")
fi

# Slurm signals Apptainer too. This shell outlives it, to remove the overlay.
trap : TERM
apptainer --quiet "${options[@]}" "$@"
