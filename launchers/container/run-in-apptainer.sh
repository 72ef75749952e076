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

# Apptainer leaves a half-unpacked image behind if it is stopped. So all that it writes goes into a folder of ours.
APPTAINER_TMPDIR=$(mktemp -d "${APPTAINER_TMPDIR:-/tmp}/srtctl-container.XXXXXX") || exit
export APPTAINER_TMPDIR
trap 'trap "" TERM; chmod -R u+rwX "$APPTAINER_TMPDIR"; rm -rf "$APPTAINER_TMPDIR"' EXIT

if [[ $root == writable ]]; then
  # Apptainer's --writable-tmpfs holds 64 MiB unless the site says otherwise, which is too little for pip.
  mkdir "$APPTAINER_TMPDIR/overlay" || exit
  # A setuid installation takes a folder as an overlay only in a user namespace.
  options+=(--userns --overlay "$APPTAINER_TMPDIR/overlay")
fi

# Slurm signals Apptainer too. This shell outlives Apptainer, so that it can remove the temporary folder.
trap : TERM
apptainer --quiet "${options[@]}" "$@"
