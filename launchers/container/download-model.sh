#!/usr/bin/env bash
# download-model.sh ID: fetches a model into the Hugging Face cache that the workers share.
set -euo pipefail

# A job that was killed leaves locks that would hold this one up for ever.
find "$HF_HOME" -name '*.lock' -mmin +30 -delete 2>/dev/null || true
exec python3 -c 'import sys, huggingface_hub; huggingface_hub.snapshot_download(sys.argv[1])' "$1"
