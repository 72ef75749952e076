#!/usr/bin/env bash
# run-setup-script.sh CONFIGS NAME: runs a recipe's setup_script.
set -euo pipefail

for script in "$1/$2" "$1/patches/$2"; do
  if [[ -f $script ]]; then
    echo "srtctl: running $script"
    exec bash "$script"
  fi
done
echo "srtctl: warning: the setup script $2 is in neither $1 nor $1/patches"
