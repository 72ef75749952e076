#include "srtctl/job/signatures.hpp"

#include "srtctl/base/regex.hpp"

namespace srtctl::job {
namespace {
namespace signatures {

using enum record::Retry;
using enum record::Fault;
using enum Weight;

constexpr std::string_view kLessMemory =
    "lower the memory fraction (`mem-fraction-static`, `gpu-memory-utilization`, `free_gpu_memory_fraction`) or the "
    "batch size";
constexpr std::string_view kCheckImageName = "check the image's name and tag, and the credentials for its registry";
constexpr std::string_view kCheckAdapters = "if one host is always involved, check its network adapters";
constexpr std::string_view kReportNode = "report the node to the cluster's administrators";
constexpr std::string_view kNodeOrImage = "if only one host fails so, suspect the node; else the image";
constexpr std::string_view kCheckFabric = "have the node's NVLinks, Fabric Manager and IMEX checked";

/// The first row that matches a line is its signature. The faults of nodes come from the error lists of CUDA, NVML,
/// HIP, ROCr and libibverbs, each by its text and by its name, and from NVIDIA's Xid catalogue.
constexpr KnownSignature kOfPrograms[] = {
    // The node's GPUs.
    {R"(uncorrectable ecc|ecc_?(uncorrectable|notcorrectable)|double.bit ecc|uncorrectable (hardware|sram|dram))"
     R"(|fallen off the bus|gpu_?is_?lost|gpu is lost|gpu requires (a )?(reset|restart)|error_reset_?required)"
     R"(|corrupted_? ?inforom|error_irq_?issue|error_insufficient_?power|unable to determine the device handle)"
     R"(|hw exception by gpu|fault by gpu.*\becc\b|amdgpu.*(gpu reset|gpu recovery|ras poison))"
     R"(|\bxid\b( \(\S+\))?:? (48|62|64|79|94|95|109|119|120|140|143|154)\b)",
     gpu_fault, elsewhere, kReportNode, decisive},
    {R"(launch timed out and was terminated|error_?launch_?timeout|error_hardware_stack_error|hardware stack error)",
     gpu_fault, elsewhere, kReportNode},
    {R"(is/are busy or unavailable|devices are busy or unavailable|error_?devices?_?unavailable)"
     R"(|exclusive-thread device already in use|gpus may be occupied by other processes)",
     gpu_held, elsewhere, ""},

    // The links between the node's GPUs.
    {R"(uncorrectable nvlink|nvlink_?uncorrectable|system not yet initialized|error_?system_?not_?ready)"
     R"(|mnnvl.*available but not (working|supported)|failed to bind nvlink sharp|error in the fabric manager)"
     R"(|xgmi.*(link (is )?down|error)|\bsxid\b.*\bfatal\b(?<!non-fatal)|\bxid\b( \(\S+\))?:? (74|14[4-9]|150|155)\b)",
     fabric_fault, elsewhere, kCheckFabric, decisive},
    {R"(peer gpu memory over nvlink|error_?contained)", fabric_fault, elsewhere, kCheckFabric, echo},

    // The node's driver. A driver that is merely too old for the image is too old on every node.
    {R"(driver version is insufficient|error_?insufficient_?driver|driver on your system is too old)"
     R"(|forward compatibility was attempted|compat_?not_?supported|unsupported toolchain|unsupported_?ptx_?version)"
     R"(|requires_?newer_?driver|unsatisfied condition: cuda>=)",
     driver_too_old, never, "use an image that was built for the nodes' CUDA version"},
    {R"(driver/library version mismatch|nvml/rm version mismatch|lib_?rm_?version_?mismatch|system_?driver_?mismatch)"
     R"(|unsupported display driver / cuda driver|driver_? ?not_? ?loaded|communicate with the nvidia driver)"
     R"(|cuda unknown error|cuda (error|failure)\W+(999\W+)?unknown error|cuda_?error_?unknown)"
     R"(|cuda driver initialization failed|rock module is not loaded|unable to open /dev/kfd|amdgpu not found in modules)",
     driver_fault, elsewhere, kReportNode, decisive},
    {R"(no (cuda|rocm)-capable device|no (cuda|hip) gpus are available|(cuda|hip)_?error_?no_?device|found no nvidia driver)",
     driver_fault, elsewhere, "if every node fails so, the container is given no GPU; check `srun_options`", echo},

    // The node's network adapters. A peer that has died also makes a transfer time out.
    {R"(async (fatal )?event.*(port error|catastrophic|device fatal)|ibv_event_(port_err|device_fatal))"
     R"(|ibv_(open_device|query_port|modify_qp|create_qp|create_cq).*fail|\bport\b.* (is )?not active|no active ib devices)"
     R"(|mlx5_\d+.*(link down|is down)|no available rnic)"
     R"(|warn.*(net/ib ?: no device found|network devices? .*not available))",
     network_fault, elsewhere, kCheckAdapters},
    {R"(got completion (from peer|with error)|retry (counter |count )?exceeded.*(mlx|local_nic)|transport retry count)"
     R"(|ibv_wc_retry_exc_err|nvshmem setup connections failed)",
     network_fault, elsewhere, kCheckAdapters, echo},
    {R"(^(?!.*abort).*(kvtransfererror|(decode|prefill) (transfer|bootstrap) failed|nixl_err_remote_disconnect))",
     kv_transfer, elsewhere, kCheckAdapters, echo},
    {"node failure on", node_lost, elsewhere, "", decisive},
    {"address already in use|eaddrinuse", port_taken, elsewhere, ""},

    // Memory. A process that the kernel kills logs nothing, so only its parent and Slurm report the kill.
    {R"(oom.kill events?\b|task[s\d ,-]+: out of memory|out of memory: kill|exceeded (job |step )?memory limit)"
     R"(|node running low on memory)",
     host_out_of_memory, never, kMoreHostMemory, decisive},
    {R"(\bmemoryerror\b|arraymemoryerror|std::bad_alloc|defaultcpuallocator|errno 12\] cannot allocate|not enough host memory)"
     R"(|unable to mmap.*cannot allocate memory)",
     host_out_of_memory, never, kMoreHostMemory},
    {R"(exit ?code\W+-9\b)", host_out_of_memory, never,
     "a process was killed, as the kernel does when memory runs out; `sbatch_directives.mem: \"0\"` asks for all of it",
     echo},
    {R"((cuda|hip|nccl).*out of memory|outofmemory|error_out_of_memory|cudaerrormemoryallocation|status_alloc_failed)"
     R"(|hsa_status_error_out_of_resources|less than desired gpu memory utilization)",
     out_of_memory, never, kLessMemory},
    {R"(larger than the (available kv cache|maximum number of tokens that can be stored)|no available memory for the cache)"
     R"(|not enough memory.*mem-fraction-static)",
     out_of_memory, never, "give the KV cache more memory, or shorten the context"},

    // The recipe and its image.
    {"unrecognized arguments?:|no such option:", bad_engine_flag, never, "this image's engine does not know the flag"},
    {"invalid choice:|error: argument -", bad_engine_flag, never, "this image's engine does not take that value"},
    {"page size mismatch", recipe_mismatch, never, "prefill and decode must use the same page size"},
    {"maximum context length (is|of)|longer than the (model's context|maximum model) length", context_too_short, never,
     "ISL + OSL must fit the context length"},
    {R"(not found \(required by /srtctl/bin/srtctl\))", old_glibc, never, kOldGlibcHelp},
    {"no module named|importerror: |error while loading shared libraries", missing_software, never,
     "the image lacks it; check `model.container` and `dynamo.install`", probe},
    {R"(command not found|(sh|exec): .*: not found$|execve\(\): )", missing_software, never,
     "the program is not in the PATH of the image, or of the node if the step has no container", probe},
    {"requires superuser privilege", needs_root, never, "add `container-remap-root: \"\"` to `srun_options`"},
    {"exec format error", wrong_architecture, never,
     "set `compute_arch` in the cluster file, and use images built for it"},
    {"returned error code: 40[14]", bad_image, never, kCheckImageName},
    {"invalid image reference", bad_image, never,
     "enroot may not take TAG@DIGEST; with `image_cache`, srtctl imports it"},
    {"srun: unrecognized option", bad_srun_option, never,
     "check `srun_options`; container options need the pyxis plugin"},
    {"unrecognized --cpu-bind argument", bad_srun_option, never, "check `srun_options`"},
    {R"(no kernel image is available|no_?binary_?for_?gpu|invalid device function)", kernel_fault, never,
     "the image was not built for this GPU"},
    {R"(an illegal (memory access|instruction) was encountered|error_?illegal_?(address|instruction)|misaligned address)"
     R"(|device-side assert triggered|memory access fault by gpu)"
     R"(|hsa_status_error_(exception|memory_aperture_violation|memory_fault|illegal_instruction))"
     R"(|\bxid\b( \(\S+\))?:? (13|31|43)\b)",
     kernel_fault, never, kNodeOrImage},
    // A GPU kernel that waits in vain for a peer ends with the same error.
    {"unspecified launch failure|error_?launch_?fail", kernel_fault, never, kNodeOrImage, echo},

    // Limits.
    {"no space left on device|disk quota exceeded", disk_full, as_is, "free some space first"},
    {"stale file handle|input/output error|transport endpoint shutdown", file_system, as_is, ""},
    {"too many open files", descriptor_limit, never, "raise the limit on open files"},
    {"^(?!.*(bind|c10d)).*cannot assign requested address", out_of_ports, never,
     "set `benchmark.reuse_http_connections`"},
    {"profilemetriccoverageerror", grace_too_short, never,
     "raise `benchmark.grace_period_seconds`, unless a server crashed"},
};

constexpr KnownSignature kOfContainers[] = {
    {"file system corruption detected|trying to read the squashfs image", bad_image, never,
     "the image file is damaged; copy or import it again"},
    {"couldn't chdir to|failed to set working directory", container_start, never,
     "the image lacks that folder; correct `container-workdir`"},
    {"failed to execute: /bin/sh|stat /bin/sh: no such file", container_start, never,
     "the image needs a shell at /bin/sh"},
    {R"("bash": executable file not found|execve\(\): bash: no such file)", container_start, never,
     "the image needs bash in its PATH"},
    {"unbound variable", container_start, never, "pyxis expands `$` in a mount's path; mount a link instead"},
    {"invalid mpi type", bad_srun_option, never, "ask the administrators for Slurm's PMIx plugin"},
    {"apptainer is not in the job's path", container_start, never, "load Apptainer's module before you submit"},
    {"manifest.unknown|unauthorized:|access to the resource is denied", bad_image, never, kCheckImageName},
    {"nvidia-container-cli: (initialization|detection) error|mkdir: cannot create directory", container_start,
     elsewhere, kReportNode},
};

constexpr KnownSignature kOfImports[] = {
    {"pyxis: failed to import docker image|unable to handle docker://", image_import, as_is, kCheckImageName},
};

constexpr std::string_view kWrappers =
    R"(root cause|see stack trace|(logs?|error|traceback)s? (above )?for (more )?details|check (if there are relevant|the) logs)"
    R"(|engine ?(core)? ?dead|enginegenerateerror|died unexpectedly|initialization failed|failed to start|hit an exception)"
    R"(|executor worker returned error|failed to be inspected|error raised in subprocess|calledprocesserror|childfailederror)"
    R"(|\b(eoferror|cancellederror|systemexit|keyboardinterrupt|exceptiongroup)\b|error: cancelled$|event loop is closed)"
    R"(|terminate called|fatal python error: aborted|sigquit|task exit code|failed to infer device type|nixl_err_backend|nccl error.*invalid (usage|argument))";

constexpr std::string_view kConsequences =
    R"(connection ?(was )?(reset|refused|closed|aborted)|broken ?pipe|disconnected|timed out|timeout(error|\b(?!=))|remote process exit)"
    R"(|nccl error|nccl(remote|system|internal|unhandledcuda)error|nccl communicator was aborted|dist(network|store)error)"
    R"(|failed to recv|other ranks that didn't finish|cannot connect to host|no route to host)";

}  // namespace signatures

template <const auto& table>
const KnownSignature* first_match(std::string_view line) {
  static const auto patterns = mapped(table, [](const auto& row) { return Regex::compile(row.pattern).value(); });
  const std::string lower = to_lower(line);
  const auto match = std::ranges::find_if(patterns, [&](const Regex& pattern) { return pattern.found_in(lower); });
  return match == patterns.end() ? nullptr : &table[match - patterns.begin()];
}

}  // namespace

const KnownSignature* program_signature(std::string_view line) { return first_match<signatures::kOfPrograms>(line); }
const KnownSignature* container_signature(std::string_view line) {
  return first_match<signatures::kOfContainers>(line);
}
const KnownSignature* import_signature(std::string_view line) { return first_match<signatures::kOfImports>(line); }

std::span<const KnownSignature> program_signatures() { return signatures::kOfPrograms; }

bool is_a_wrapper(std::string_view message) {
  static const Regex pattern = Regex::compile(signatures::kWrappers).value();
  return pattern.found_in(message);
}

bool is_a_consequence(std::string_view message) {
  static const Regex pattern = Regex::compile(signatures::kConsequences).value();
  return pattern.found_in(message);
}

}  // namespace srtctl::job
