#!/usr/bin/env bash
# in-own-workspace.sh WORKSPACE RESULTS SCRIPT [ARGUMENT...]: runs a script that leaves its results in the top folder of
# a checkout that other jobs share. The script gets a private top folder, made of links to the checkout. The files that
# it adds there go to RESULTS.
root=$(mktemp -d) || exit
find "$1/" -mindepth 1 -maxdepth 1 \( -xtype d -o ! -name '*.json*' \) -exec ln -s -t "$root" {} +
results=$2
shift 2
cd "$root" || exit
SRTCTL_OWN_WORKSPACE=$root bash "$@"
status=$?
mkdir -p "$results"
find . -maxdepth 1 -type f -exec cp -t "$results" {} +
rm -rf "$root"
exit "$status"
