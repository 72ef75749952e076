#pragma once

#include <string_view>

#include "srtctl/record/verdict.hpp"

namespace srtctl::job {

/// Text in a log that explains a failure. A cluster file adds its own under `log_signatures`.
struct KnownSignature {
  std::string_view text;
  record::Fault kind;
  record::Retry retry;
  std::string_view help;
};

namespace signatures {

using enum record::Retry;
using enum record::Fault;

constexpr std::string_view kLessMemory =
    "lower the memory fraction (`mem-fraction-static`, `gpu-memory-utilization`, `free_gpu_memory_fraction`) or the "
    "batch size";
constexpr std::string_view kCheckImageName = "check the image's name and tag, and the credentials for its registry";
constexpr std::string_view kTransferHelp = "if one host is always involved, check its network adapters";

/// The end of the loader's line "version `GLIBC_2.34' not found (required by /srtctl/bin/srtctl)".
constexpr std::string_view kProgramNeedsNewerGlibc = "not found (required by /srtctl/bin/srtctl)";
constexpr std::string_view kOldGlibcHelp =
    "the image's glibc is too old for /srtctl/bin/srtctl; give the benchmark an image with glibc 2.34 or newer (Ubuntu "
    "22.04, RHEL 9) in `benchmark.container_image`; if it has one, use srtctl's portable build";
constexpr std::string_view kNodesRuntimeHelp = "report the node to the cluster's administrators";

constexpr KnownSignature kCauses[] = {
    {"CUDA out of memory", out_of_memory, never, kLessMemory},
    {"CUDA error: out of memory", out_of_memory, never, kLessMemory},
    {"OutOfMemoryError", out_of_memory, never, kLessMemory},
    {"HSA_STATUS_ERROR_OUT_OF_RESOURCES", out_of_memory, never, kLessMemory},
    {"_check_enough_kv_cache_memory", out_of_memory, never, "give the KV cache more memory, or shorten the context"},
    {"Out Of Memory", host_out_of_memory, never, "ask for more with `sbatch_directives.mem`; \"0\" is all of it"},
    {"oom-kill event", host_out_of_memory, never, "ask for more with `sbatch_directives.mem`; \"0\" is all of it"},
    {"unrecognized arguments:", bad_engine_flag, never, "this image's engine does not know the flag"},
    {"invalid choice:", bad_engine_flag, never, "this image's engine does not take that value"},
    {"Page size mismatch", recipe_mismatch, never, "prefill and decode must use the same page size"},
    {"maximum context length is", context_too_short, never, "ISL + OSL must fit the context length"},
    {kProgramNeedsNewerGlibc, old_glibc, never, kOldGlibcHelp},
    {"No module named", missing_software, never, "the image lacks it; check `model.container` and `dynamo.install`"},
    {"command not found", missing_software, never, "the image lacks the program, or it is not in its PATH"},
    {": not found", missing_software, never, "the image lacks the program, or it is not in its PATH"},
    {"execve(): ", missing_software, never, "the image lacks the program, or it is not in its PATH"},
    {"requires superuser privilege", needs_root, never, "add `container-remap-root: \"\"` to `srun_options`"},
    {"Exec format error", wrong_architecture, never,
     "set `compute_arch` in the cluster file, and use images built for it"},
    {"returned error code: 401", bad_image, never, kCheckImageName},
    {"returned error code: 404", bad_image, never, kCheckImageName},
    {"Invalid image reference", bad_image, never,
     "enroot may not take TAG@DIGEST; with `image_cache`, srtctl imports it"},
    {"srun: unrecognized option", bad_srun_option, never,
     "check `srun_options`; container options need the pyxis plugin"},
    {"unrecognized --cpu-bind argument", bad_srun_option, never, "check `srun_options`"},
    {"Node failure on", node_lost, elsewhere, ""},
    {"Address already in use", port_taken, elsewhere, ""},
    {"EADDRINUSE", port_taken, elsewhere, ""},
    {"uncorrectable ECC error", gpu_fault, elsewhere, "report the node to the cluster's administrators"},
    {"has fallen off the bus", gpu_fault, elsewhere, "report the node to the cluster's administrators"},
    {"CUDA-capable device(s) is/are busy or unavailable", gpu_held, elsewhere, ""},
    {"CUDA_ERROR_ILLEGAL_ADDRESS", kernel_fault, never, "if only one host fails so, suspect the node; else the image"},
    {"an illegal memory access was encountered", kernel_fault, never,
     "if only one host fails so, suspect the node; else the image"},
    {"no kernel image is available", kernel_fault, never, "the image was not built for this GPU"},
    {"KVTransferError", kv_transfer, elsewhere, kTransferHelp},
    {"Decode transfer failed for request", kv_transfer, elsewhere, kTransferHelp},
    {"No space left on device", disk_full, as_is, "free some space first"},
    {"Disk quota exceeded", disk_full, as_is, "free some space first"},
    {"Stale file handle", file_system, as_is, ""},
    {"Too many open files", descriptor_limit, never, "raise the limit on open files"},
    {"Cannot assign requested address", out_of_ports, never, "set `benchmark.reuse_http_connections`"},
    {"ProfileMetricCoverageError", grace_too_short, never,
     "raise `benchmark.grace_period_seconds`, unless a server crashed"},
};

/// Why a container did not start. Any other reason is taken for the recipe's fault, since blaming nodes for a broken
/// image would exclude every node of a sweep in turn.
constexpr KnownSignature kContainerFailures[] = {
    {"File system corruption detected", bad_image, never, "the image file is damaged; copy or import it again"},
    {"trying to read the squashfs image", bad_image, never, "the image file is damaged; copy or import it again"},
    {"couldn't chdir to", container_start, never, "the image lacks that folder; correct `container-workdir`"},
    {"failed to set working directory", container_start, never,
     "the image lacks that folder; correct `container-workdir`"},
    {"failed to execute: /bin/sh", container_start, never, "the image needs a shell at /bin/sh"},
    {"stat /bin/sh: no such file", container_start, never, "the image needs a shell at /bin/sh"},
    {"unbound variable", container_start, never, "pyxis expands `$` in a mount's path; mount a link instead"},
    {"Invalid MPI type", bad_srun_option, never, "ask the administrators for Slurm's PMIx plugin"},
    {"apptainer is not in the job's PATH", container_start, never, "load Apptainer's module before you submit"},
    {"MANIFEST_UNKNOWN", bad_image, never, kCheckImageName},
    {"UNAUTHORIZED", bad_image, never, kCheckImageName},
    {"nvidia-container-cli: initialization error", container_start, elsewhere, kNodesRuntimeHelp},
    {"nvidia-container-cli: detection error", container_start, elsewhere, kNodesRuntimeHelp},
    {"mkdir: cannot create directory", container_start, elsewhere, kNodesRuntimeHelp},
};

/// The runtime says these before or after its reason, so they count only where the reason is not known.
constexpr KnownSignature kImportFailures[] = {
    {"pyxis: failed to import docker image", image_import, as_is, kCheckImageName},
    {"Unable to handle docker://", image_import, as_is, kCheckImageName},
};

/// What a process says when another one has failed. The cause is then in some other log.
constexpr std::string_view kConsequences[] = {
    "Connection reset",        "Connection refused", "Connection closed", "Broken pipe",
    "ServerDisconnectedError", "timed out",          "Timeout",           "NCCL error",
    "ncclRemoteError",
};

}  // namespace signatures
}  // namespace srtctl::job
