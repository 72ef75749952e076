#!/usr/bin/env bash
# fetch-source.sh REPOSITORY REVISION FOLDER: checks REVISION out into FOLDER.
set -euo pipefail

mkdir -p "$3"
cd "$3"
git() { command git ${SRTCTL_GIT_HTTP_VERSION:+-c "http.version=$SRTCTL_GIT_HTTP_VERSION"} "$@"; }
git init --quiet
if git fetch --quiet --depth 1 -- "$1" "$2"; then
  git checkout --quiet --detach FETCH_HEAD
else
  # Fetch all branches, because a git server cannot look up an abbreviated commit.
  git fetch --quiet --tags -- "$1" '+refs/heads/*:refs/remotes/origin/*'
  git checkout --quiet --detach "$(git rev-parse --verify --end-of-options "$2^{commit}")"
fi
echo "srtctl: $1 is at $(git rev-parse HEAD)"
