#!/usr/bin/env bash
# list-packages.sh FILE: writes NAME-VERSION of each installed Python package to FILE. The packages of the python3 in
# PATH come first.
# The script reads folder names only, so that a worker's start does not wait for an interpreter.
[[ ${SLURM_PROCID:-0} == 0 ]] || exit 0
shopt -s nullglob
python=$(command -v python3)
for prefix in "${python%/bin/*}" /usr/local /usr; do
  for package in "$prefix"/lib/python3*/{site,dist}-packages/*.dist-info; do
    package=${package##*/}
    echo "${package%.dist-info}"
  done
done >"$1"
