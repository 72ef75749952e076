#!/usr/bin/env bash
# publish-kernels.sh FOLDER ARCHIVE MOST_BYTES PART...
# Runs beside the supervisor. It asks a worker's containers for the kernels that they have compiled, adds those to the
# archive that they started from, and replaces ARCHIVE in one step. Then it deletes the least recently used archives,
# until the cache has at most MOST_BYTES.
set -euo pipefail
folder=$1 archive=$2 most=$3
shift 3
cache=$(dirname "$archive")

die() {
  echo "$1" >&2
  exit 1
}

echo go >>"$folder/request"
news=()
for part; do
  until read -r status <"$folder/$part.done"; do sleep 0.1; done
  ((status == 0)) || die "$part could not pack them; its image needs GNU tar and find"
  [[ -z $(tar --list --file="$folder/$part.tar") ]] || news+=("$folder/$part.tar")
done
((${#news[@]} > 0)) || exit 0

joined=$(mktemp -d)
draft=$(mktemp "$cache/draft.XXXXXX")
trap 'rm -rf "$joined" "$draft"' EXIT
for source in "$folder/start.tar" "${news[@]}"; do
  [[ ! -e $source ]] || tar --extract --no-same-owner --file="$source" --directory="$joined"
done
tar --create --format=posix --file="$draft" --directory="$joined" .
(($(stat --format=%s "$draft") <= most)) || die "they are larger than the whole cache may be"
sync "$draft"
mv "$draft" "$archive"

# A job that was killed may have left its draft.
find "$cache" -maxdepth 1 -name 'draft.*' -mmin +60 -delete
total=0
find "$cache" -maxdepth 1 -name '*.tar' -printf '%T@ %s %f\n' | sort --reverse --numeric-sort | while read -r _ size name; do
  (((total += size) <= most)) || rm -f "$cache/$name"
done
