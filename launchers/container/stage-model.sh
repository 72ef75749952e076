#!/usr/bin/env bash
# stage-model.sh SOURCE COPY: copies a model to this node, unless the copy has the same file names and sizes.
set -euo pipefail

listing() { (cd "$1" && find -L . -type f -printf '%P %s\n' | LC_ALL=C sort); }

mkdir -p "$2"
exec 9>"$2.lock"
flock 9
wanted=$(listing "$1")
# Extra files in the copy are left alone. They are not ours to remove, and do no harm.
missing() { LC_ALL=C comm -23 <(echo "$wanted") <(listing "$1"); }

if [[ -z $(missing "$2") ]]; then
  echo "srtctl: $2 is up to date"
  exit 0
fi
missing "$2" | sed 's/ [0-9]*$//' | (
  cd "$1"
  xargs -d '\n' -n 1 -P 8 cp --dereference --parents --remove-destination --no-preserve=mode --target-directory "$2" --
)
if [[ -n $(missing "$2") ]]; then
  echo "srtctl: the copy in $2 differs from the model"
  exit 1
fi
echo "srtctl: copied the model to $2 in $SECONDS s"
