#!/usr/bin/env bash
# install-dynamo.sh CACHE release VERSION
# install-dynamo.sh CACHE wheel VERSION
# install-dynamo.sh CACHE source REPOSITORY REVISION [CARGO_PATCH...]
# Installs Dynamo once in this container. Wheels are fetched or built once for all nodes and jobs, and kept in CACHE.
set -euo pipefail
cache=$1
kind=$2
shift 2
export PIP_BREAK_SYSTEM_PACKAGES=1 PIP_ROOT_USER_ACTION=ignore
# Only NVIDIA's index has the pre-releases. An empty DYNAMO_INDEX_URL leaves pip with the indexes that it knows.
index_url=${DYNAMO_INDEX_URL-https://pypi.nvidia.com}
index=(${index_url:+--extra-index-url "$index_url"})

fetch_wheels() {
  python3 -m pip download --no-deps --pre --only-binary :all: "${index[@]}" --dest "$1" "ai-dynamo-runtime==$2" "ai-dynamo==$2"
}

install_build_tools() {
  if command -v git && command -v cargo && command -v maturin && command -v protoc; then return; fi
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y build-essential curl git libclang-dev protobuf-compiler
  export PATH=$HOME/.cargo/bin:$PATH
  command -v cargo || curl --proto '=https' -fsS https://sh.rustup.rs | sh -s -- -y --profile minimal
  python3 -m pip install maturin
}

# commit_of REPOSITORY REVISION: prints the commit. Builds are kept by commit, because a branch or tag can move.
commit_of() {
  if [[ $2 =~ ^[0-9a-f]{7,40}$ ]]; then
    echo "$2"
    return
  fi
  command -v git >&2 || install_build_tools >&2
  git ls-remote --exit-code -- "$1" "$2" | awk 'NR == 1 { print $1 }'
}

# patch_crate LINE: LINE replaces its crate's line in every Cargo.toml below the working directory.
patch_crate() {
  local manifest
  find . -name Cargo.toml -print0 | while IFS= read -r -d '' manifest; do
    LINE=$1 awk -F '[ \t]*=' '
      BEGIN { split(ENVIRON["LINE"], patch, /[ \t]*=/) }
      { print ($1 == patch[1] ? ENVIRON["LINE"] : $0) }' "$manifest" >"$manifest.patched"
    mv "$manifest.patched" "$manifest"
  done
}

build_wheels() (
  wheels=$1
  install_build_tools
  checkout=$(mktemp -d)
  trap 'rm -rf "$checkout"' EXIT
  bash "${BASH_SOURCE[0]%/*}/fetch-source.sh" "$2" "$3" "$checkout"
  cd "$checkout"
  for line in "${@:4}"; do patch_crate "$line"; done
  (cd lib/bindings/python && maturin build --release --out "$wheels")
  python3 -m pip wheel --no-deps --wheel-dir "$wheels" .
)

# fill_once FOLDER FUNCTION WORD...: whoever gets the lock first fills FOLDER, which appears only when it is whole.
fill_once() (
  [[ ! -d $1 ]] || exit 0
  mkdir -p "${1%/*}"
  exec 8>"$1.lock"
  flock 8
  [[ ! -d $1 ]] || exit 0
  rm -rf "$1.partial"
  mkdir "$1.partial"
  "$2" "$1.partial" "${@:3}"
  mv "$1.partial" "$1"
)

# The lock and the mark lie in the Python installation, so they belong to this container and to no other on the node.
mark=$(python3 -c 'import sys; print(sys.prefix)')/.srtctl-dynamo
exec 9>>"$mark"
flock 9
wanted="$kind $*"
if [[ $(<"$mark") == "$wanted" ]]; then exit 0; fi

case $kind in
  release)
    python3 -m pip install "${index[@]}" "ai-dynamo-runtime==$1" "ai-dynamo==$1"
    ;;
  wheel)
    wheels=$cache/$1-$(uname -m)
    fill_once "$wheels" fetch_wheels "$1"
    python3 -m pip install --no-index --no-deps --force-reinstall "$wheels"/*.whl
    ;;
  source)
    commit=$(commit_of "$1" "$2")
    set -- "$1" "$commit" "${@:3}"
    wheels=$cache/$commit-$(uname -m)-$(printf '%s\n' "$@" | sha256sum | cut -c 1-12)
    fill_once "$wheels" build_wheels "$@"
    python3 -m pip install --no-deps --force-reinstall "$wheels"/*.whl
    python3 -m pip install "$wheels"/*.whl
    ;;
esac
echo "$wanted" >"$mark"
echo "srtctl: installed Dynamo in $SECONDS s"
