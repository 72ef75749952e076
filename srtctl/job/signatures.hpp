#pragma once

#include <string_view>

#include "srtctl/record/verdict.hpp"

namespace srtctl::job {

/// Text in a log that explains a failure. A cluster file adds its own under `log_signatures`.
struct KnownSignature {
  std::string_view text;
  std::string_view kind;
  record::Retry retry;
  std::string_view help;
};

namespace signatures {

using enum record::Retry;

constexpr std::string_view kLessMemory =
    "lower the memory fraction (`mem-fraction-static`, `gpu-memory-utilization`, `free_gpu_memory_fraction`) or the "
    "batch size";
constexpr std::string_view kCheckImageName = "check the image's name and tag, and the credentials for its registry";
constexpr std::string_view kTransferHelp = "if one host is always involved, check its network adapters";

constexpr KnownSignature kCauses[] = {
    {"CUDA out of memory", "out-of-memory", never, kLessMemory},
    {"CUDA error: out of memory", "out-of-memory", never, kLessMemory},
    {"OutOfMemoryError", "out-of-memory", never, kLessMemory},
    {"HSA_STATUS_ERROR_OUT_OF_RESOURCES", "out-of-memory", never, kLessMemory},
    {"_check_enough_kv_cache_memory", "out-of-memory", never, "give the KV cache more memory, or shorten the context"},
    {"Out Of Memory", "host-out-of-memory", never, "ask for more with `sbatch_directives.mem`; \"0\" is all of it"},
    {"oom-kill event", "host-out-of-memory", never, "ask for more with `sbatch_directives.mem`; \"0\" is all of it"},
    {"unrecognized arguments:", "bad-engine-flag", never, "this image's engine does not know the flag"},
    {"invalid choice:", "bad-engine-flag", never, "this image's engine does not take that value"},
    {"Page size mismatch", "recipe-mismatch", never, "prefill and decode must use the same page size"},
    {"maximum context length is", "context-too-short", never, "ISL + OSL must fit the context length"},
    {"No module named", "missing-software", never, "the image lacks it; check `model.container` and `dynamo.install`"},
    {"command not found", "missing-software", never, "the image lacks the program, or it is not in its PATH"},
    {": not found", "missing-software", never, "the image lacks the program, or it is not in its PATH"},
    {"execve(): ", "missing-software", never, "the image lacks the program, or it is not in its PATH"},
    {"requires superuser privilege", "needs-root", never, "add `container-remap-root: \"\"` to `srun_options`"},
    {"Exec format error", "wrong-architecture", never,
     "set `compute_arch` in the cluster file, and use images built for it"},
    {"returned error code: 401", "bad-image", never, kCheckImageName},
    {"returned error code: 404", "bad-image", never, kCheckImageName},
    {"Invalid image reference", "bad-image", never,
     "enroot may not take TAG@DIGEST; with `image_cache`, srtctl imports it"},
    {"srun: unrecognized option", "bad-srun-option", never,
     "check `srun_options`; container options need the pyxis plugin"},
    {"unrecognized --cpu-bind argument", "bad-srun-option", never, "check `srun_options`"},
    {"Node failure on", "node-lost", elsewhere, ""},
    {"Address already in use", "port-taken", elsewhere, ""},
    {"EADDRINUSE", "port-taken", elsewhere, ""},
    {"uncorrectable ECC error", "gpu-fault", elsewhere, "report the node to the cluster's administrators"},
    {"has fallen off the bus", "gpu-fault", elsewhere, "report the node to the cluster's administrators"},
    {"CUDA-capable device(s) is/are busy or unavailable", "gpu-held", elsewhere, ""},
    {"CUDA_ERROR_ILLEGAL_ADDRESS", "kernel-fault", never,
     "if only one host fails so, suspect the node; else the image"},
    {"an illegal memory access was encountered", "kernel-fault", never,
     "if only one host fails so, suspect the node; else the image"},
    {"no kernel image is available", "kernel-fault", never, "the image was not built for this GPU"},
    {"KVTransferError", "kv-transfer", elsewhere, kTransferHelp},
    {"Decode transfer failed for request", "kv-transfer", elsewhere, kTransferHelp},
    {"No space left on device", "disk-full", as_is, "free some space first"},
    {"Disk quota exceeded", "disk-full", as_is, "free some space first"},
    {"Stale file handle", "file-system", as_is, ""},
    {"Too many open files", "descriptor-limit", never, "raise the limit on open files"},
    {"Cannot assign requested address", "out-of-ports", never, "set `benchmark.reuse_http_connections`"},
    {"ProfileMetricCoverageError", "grace-too-short", never,
     "raise `benchmark.grace_period_seconds`, unless a server crashed"},
};

/// pyxis says these before and after the reason, so they count only where no reason is known.
constexpr KnownSignature kContainerFailures[] = {
    {"pyxis: failed to import docker image", "image-import", as_is, kCheckImageName},
    {"pyxis: couldn't start container", "container-start", elsewhere, ""},
    {"task_init() failed with rc=-1", "container-start", elsewhere, ""},
};

/// What a process says when another one has failed. The cause is then in some other log.
constexpr std::string_view kConsequences[] = {
    "Connection reset",        "Connection refused", "Connection closed", "Broken pipe",
    "ServerDisconnectedError", "timed out",          "Timeout",           "NCCL error",
    "ncclRemoteError",
};

}  // namespace signatures
}  // namespace srtctl::job
