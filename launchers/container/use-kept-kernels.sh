#!/usr/bin/env bash
# . use-kept-kernels.sh ROLE STEP code|tuning
# A worker's script sources this just before its program. It unpacks the role's kept kernels into the container's own
# file system, and points the engines' caches there. A variable that already has a value is left alone.

# The caches hold absolute paths, so this path is the same on every node and in every job.
srtctl_kernels=/srtctl-kernels

srtctl_point_caches() {
  local name
  local names=(DG_JIT_CACHE_DIR TRTLLM_DG_CACHE_DIR FLASHINFER_WORKSPACE_BASE TRITON_CACHE_DIR TORCHINDUCTOR_CACHE_DIR
    TILELANG_CACHE_DIR CUTE_DSL_CACHE_DIR)
  # These caches follow a more general variable, so they are set only if that variable is not.
  [[ -n ${SGLANG_CACHE_DIR-}${DG_JIT_CACHE_DIR-} ]] || names+=(SGLANG_DG_CACHE_DIR)
  [[ -n ${XDG_CACHE_HOME-} ]] || names+=(VLLM_CACHE_ROOT TORCH_EXTENSIONS_DIR)
  [[ -z ${SGLANG_CACHE_DIR-} ]] || names=()
  for name in "${names[@]}"; do
    [[ -n ${!name-} ]] || export "$name=$srtctl_kernels/${name,,}"
  done
  [[ $1 != tuning ]] || export TLLM_AUTOTUNER_CACHE_PATH=${TLLM_AUTOTUNER_CACHE_PATH:-$srtctl_kernels/trtllm_autotuner.json}
}

# Waits beside the program until the job asks, and then packs the files that are new.
srtctl_hand_back() {
  local part=$1/$2 unwanted=(! -name lock ! -name '*.lock')
  [[ $3 == tuning ]] || unwanted+=(! -ipath '*autotun*' ! -name '*.best_config')
  until read -r _ <"$1/request"; do
    kill -0 $$ && sleep 1 || return
  done
  cd "$srtctl_kernels" &&
    find . ! -type d -cnewer "$srtctl_kernels.unpacked" "${unwanted[@]}" -print0 |
    tar --create --format=posix --null --files-from=- --file="$part.tar"
  echo $? >>"$part.done"
}

srtctl_use_kernels() {
  local shared=/srtctl/scratch/kernels/$1 part=$2.${SLURMD_NODENAME-}
  # Under pyxis, a step's tasks on one node share a file system. Only the first of them unpacks the kernels.
  if ! mkdir "$srtctl_kernels" 2>/dev/null; then
    until [[ ! -d $srtctl_kernels || -e $srtctl_kernels.unpacked ]]; do sleep 0.1; done
    return
  fi
  # Fail if unpacking fails. A rank that had to compile while the others wait could run into a barrier's time-out.
  if [[ -e $shared/start.tar ]] && ! tar --extract --no-same-owner --file="$shared/start.tar" --directory="$srtctl_kernels"; then
    echo "srtctl: error: the kept kernels cannot be unpacked; empty the folder of the cluster file's kernel_cache"
    return 1
  fi
  : >"$srtctl_kernels.unpacked"
  # The second subshell keeps the waiting process from becoming the engine's child.
  [[ ! -e $shared/$part.done ]] || (srtctl_hand_back "$shared" "$part" "$3" </dev/null &>/dev/null &)
}

srtctl_use_kernels "$@" || return
# The folder is missing if the site makes containers read-only.
[[ ! -d $srtctl_kernels ]] || srtctl_point_caches "$3"
