#include "srtctl/record/faults.hpp"

#include <algorithm>

namespace srtctl::record {
namespace {

constexpr FaultEntry kFaults[] = {
    {Fault::port_taken, "port-taken", "elsewhere; as is on a shared node",
     "Another program on the node holds a port of the job, and is named. If the site's own exporter holds 9401, use "
     "another `port`"},
    {Fault::gpu_held, "gpu-held", "elsewhere", "Another program on the node uses one of the job's GPUs"},
    {Fault::path_missing, "path-missing", "elsewhere; never if all nodes lack it",
     "Check `model_paths`, `containers` and the mounts"},
    {Fault::clock_unsynchronised, "clock-unsynchronised", "elsewhere",
     "Mend the node's time service, or set `telemetry.clock_sync_check: false`"},
    {Fault::gpu_numbering, "gpu-numbering", "never",
     "The job's GPUs are not numbered as the plan expects. Ask for whole nodes"},
    {Fault::no_address, "no-address", "elsewhere", "The node has no IPv4 address; check `network_interface`"},
    {Fault::unreachable, "unreachable", "elsewhere; never if two nodes have one address",
     "The nodes do not reach each other; check `network_interface`"},
    {Fault::foreign_server, "foreign-server", "as is",
     "A program that the job did not start could answer its requests, so no figure of the job is valid"},
    {Fault::node_lost, "node-lost", "elsewhere", "A node failed, or stopped answering"},
    {Fault::container_start, "container-start", "never; elsewhere if the node's driver or folders are at fault",
     "A container did not start. The evidence is the runtime's reason. Check the image, the mounts and `srun_options`"},
    {Fault::container_timeout, "container-timeout", "as is",
     "Pulling and unpacking an image took too long. Use `image_cache`, or raise `container_start_timeout_seconds`"},
    {Fault::old_glibc, "old-glibc", "never",
     "The image is too old to run srtctl. See [containers.md](containers.md#what-an-image-needs)"},
    {Fault::gpu_fault, "gpu-fault", "elsewhere",
     "A GPU of the node is faulty. Report the node to the cluster's administrators"},
    {Fault::fabric_fault, "fabric-fault", "elsewhere",
     "The links between GPUs failed: NVLink, NVSwitch, Fabric Manager, IMEX or XGMI. Report the node"},
    {Fault::driver_fault, "driver-fault", "elsewhere",
     "The node's GPU driver is not loaded, does not match its libraries, or finds no GPU. Report the node"},
    {Fault::network_fault, "network-fault", "elsewhere",
     "An InfiniBand or RoCE adapter failed, or lost its link. If one host is always involved, report it"},
    {Fault::driver_too_old, "driver-too-old", "never",
     "The image needs a newer GPU driver than the nodes have. Use an image that was built for their CUDA version"},
    {Fault::kv_transfer, "kv-transfer", "elsewhere",
     "Workers could not exchange their KV cache. If one host is always involved, check its network adapters"},
    {Fault::out_of_memory, "out-of-memory", "never",
     "A GPU ran out of memory. Lower the memory fraction or the batch size"},
    {Fault::host_out_of_memory, "host-out-of-memory", "never",
     "The node ran out of memory. `sbatch_directives.mem: \"0\"` asks for all of it"},
    {Fault::bad_engine_flag, "bad-engine-flag", "never",
     "The image's engine does not know a flag or a value. `--canary` finds this with one job"},
    {Fault::missing_software, "missing-software", "never", "The image lacks a program or a Python module"},
    {Fault::kernel_fault, "kernel-fault", "never", "A GPU kernel crashed, or the image was not built for this GPU"},
    {Fault::wrong_architecture, "wrong-architecture", "never",
     "A program was built for another CPU. Set `compute_arch`, and use images built for it"},
    {Fault::recipe_mismatch, "recipe-mismatch", "never",
     "Prefill and decode workers disagree on a setting; the evidence quotes the line"},
    {Fault::context_too_short, "context-too-short", "never",
     "Input and output lengths together must fit the context length"},
    {Fault::bad_srun_option, "bad-srun-option", "never", "srun refused one of the `srun_options`"},
    {Fault::needs_root, "needs-root", "never", "A command in the container must run as root"},
    {Fault::bad_image, "bad-image", "never", "Check the image's name and tag, and the credentials for its registry"},
    {Fault::image_import, "image-import", "as is", "The image could not be pulled"},
    {Fault::descriptor_limit, "descriptor-limit", "never", "Raise the limit on open files"},
    {Fault::out_of_ports, "out-of-ports", "never",
     "The client ran out of local ports. Set `benchmark.reuse_http_connections`"},
    {Fault::grace_too_short, "grace-too-short", "never",
     "Raise `benchmark.grace_period_seconds`, unless a server crashed"},
    {Fault::benchmark_hung, "benchmark-hung", "never",
     "One of `benchmarks` printed nothing while the server was idle, and was stopped. Raise `stall_timeout_seconds`"},
    {Fault::server_stuck, "server-stuck", "as is",
     "After a benchmark, a server did not drain, did not answer or had logged a crash, yet did not end. A retry runs "
     "only the rest"},
    {Fault::no_result, "no-result", "never", "A client ended well, but left none of the result files that it should"},
    {Fault::eval_failed, "eval-failed", "never", "An eval scored below its threshold, or ran at other concurrencies"},
    {Fault::health_timeout, "health-timeout", "as is",
     "The server was not ready in time. The missing workers are named; read the end of their logs"},
    {Fault::no_progress, "no-progress", "as is",
     "The missing workers have long shown no sign of life; read the end of their logs"},
    {Fault::step_timeout, "step-timeout", "as is", "A step was not ready, or did not finish, within its limit"},
    {Fault::no_generation, "no-generation", "never",
     "Every worker is listed, but no request completes. The evidence is the server's answer"},
    {Fault::step_exited, "step-exited", "as is; at start-up only if it was killed or lost a peer",
     "A step ended, and its log has no known signature. Add one to `log_signatures` once you know the cause"},
    {Fault::fatal_log_line, "fatal-log-line", "never at start-up, else as is",
     "A step logged a line that the recipe calls fatal"},
    {Fault::telemetry_not_ready, "telemetry-not-ready", "elsewhere if only some nodes fail",
     "Power is required, but a sensor gives no reading. See [telemetry.md](telemetry.md)"},
    {Fault::power_invalid, "power-invalid", "never",
     "The power package cannot be published. `srtctl power audit JOB` explains each point"},
    {Fault::benchmark_failed, "benchmark-failed", "never",
     "A benchmark's client failed while the servers stayed healthy; read its log"},
    {Fault::invalid_points, "invalid-points", "never; as is if only power was at fault",
     "The table gives each point's reasons. A custom benchmark [marks its "
     "windows](telemetry.md#marking-windows-in-a-custom-benchmark)"},
    {Fault::disk_full, "disk-full", "as is",
     "Free some space. `srtctl bundle create JOB` recovers the finished points"},
    {Fault::file_system, "file-system", "as is",
     "The job's files could not be written. `srtctl bundle create JOB` recovers the finished points"},
    {Fault::launch_failed, "launch-failed", "as is",
     "srun could not be started, or Slurm's controller did not answer it for ten minutes"},
    {Fault::never_starts, "never-starts", "never",
     "Slurm queued the job, but a limit of the partition or the account would keep it waiting for ever"},
    {Fault::cancelled, "cancelled", "never", "`srtctl apply --resume` runs what is missing"},
    {Fault::preempted, "preempted", "as is", "Slurm gave the nodes to another job"},
    {Fault::time_limit, "time-limit", "as is after a valid point",
     "Raise `slurm.time_limit`. `srtctl apply --resume` runs what is missing"},
    {Fault::supervisor_lost, "supervisor-lost", "as is",
     "The job left no verdict of its own. `Exec format error` in its log means that `compute_arch` is not set"},
    {Fault::directory_gone, "directory-gone", "as is", "The job's directory was moved or deleted"},
};

static_assert(std::ranges::all_of(kFaults,
                                  [](const FaultEntry& entry) {
                                    return &entry - kFaults == static_cast<int>(entry.fault);
                                  }) &&
                  std::end(kFaults)[-1].fault == Fault::directory_gone,
              "the table needs a row for each fault, in the order of the enum");

}  // namespace

std::span<const FaultEntry> fault_table() { return kFaults; }

FaultKind::FaultKind(Fault fault) : name_(kFaults[static_cast<int>(fault)].name) {}

FaultKind FaultKind::from_text(std::string_view name) {
  FaultKind kind;
  kind.name_ = name;
  return kind;
}

}  // namespace srtctl::record
