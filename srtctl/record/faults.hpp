#pragma once

// The kinds of fault that end a job. Scripts and the sweep's retry policy tell faults apart by these names, and
// docs/troubleshooting.md is made from the table.

#include <string>
#include <string_view>

namespace srtctl::record {

// Each row has the fault, whose name is written with dashes, the text of the manual's Retry column, and what the fault
// means.
#define SRTCTL_FOR_EACH_FAULT(FAULT)                                                                                   \
  FAULT(                                                                                                               \
      port_taken, "elsewhere; as is on a shared node",                                                                 \
      "Another program on the node holds a port of the job, and is named. If the site's own exporter holds 9401, use " \
      "another `port`")                                                                                                \
  FAULT(gpu_held, "elsewhere", "Another program on the node uses one of the job's GPUs")                               \
  FAULT(path_missing, "elsewhere; never if all nodes lack it", "Check `model_paths`, `containers` and the mounts")     \
  FAULT(clock_unsynchronised, "elsewhere", "Mend the node's time service, or set `telemetry.clock_sync_check: false`") \
  FAULT(gpu_numbering, "never", "The job's GPUs are not numbered as the plan expects. Ask for whole nodes")            \
  FAULT(no_address, "elsewhere", "The node has no IPv4 address; check `network_interface`")                            \
  FAULT(unreachable, "elsewhere; never if two nodes have one address",                                                 \
        "The nodes do not reach each other; check `network_interface`")                                                \
  FAULT(foreign_server, "as is",                                                                                       \
        "A program that the job did not start could answer its requests, so no figure of the job is valid")            \
  FAULT(node_lost, "elsewhere", "A node failed, or stopped answering")                                                 \
  FAULT(container_start, "never; elsewhere if the node's driver or folders are at fault",                              \
        "A container did not start. The evidence is the runtime's reason. Check the image, the mounts and "            \
        "`srun_options`")                                                                                              \
  FAULT(container_timeout, "as is",                                                                                    \
        "Pulling and unpacking an image took too long. Use `image_cache`, or raise `container_start_timeout_seconds`") \
  FAULT(old_glibc, "never",                                                                                            \
        "The image is too old to run srtctl. See [containers.md](containers.md#what-an-image-needs)")                  \
  FAULT(gpu_fault, "elsewhere", "A GPU of the node is faulty. Report the node to the cluster's administrators")        \
  FAULT(fabric_fault, "elsewhere",                                                                                     \
        "The links between GPUs failed: NVLink, NVSwitch, Fabric Manager, IMEX or XGMI. Report the node")              \
  FAULT(driver_fault, "elsewhere",                                                                                     \
        "The node's GPU driver is not loaded, does not match its libraries, or finds no GPU. Report the node")         \
  FAULT(network_fault, "elsewhere",                                                                                    \
        "An InfiniBand or RoCE adapter failed, or lost its link. If one host is always involved, report it")           \
  FAULT(driver_too_old, "never",                                                                                       \
        "The image needs a newer GPU driver than the nodes have. Use an image that was built for their CUDA version")  \
  FAULT(kv_transfer, "elsewhere",                                                                                      \
        "Workers could not exchange their KV cache. If one host is always involved, check its network adapters")       \
  FAULT(out_of_memory, "never", "A GPU ran out of memory. Lower the memory fraction or the batch size")                \
  FAULT(host_out_of_memory, "never", "The node ran out of memory. `sbatch_directives.mem: \"0\"` asks for all of it")  \
  FAULT(bad_engine_flag, "never",                                                                                      \
        "The image's engine does not know a flag or a value. `--canary` finds this with one job")                      \
  FAULT(missing_software, "never", "The image lacks a program or a Python module")                                     \
  FAULT(kernel_fault, "never", "A GPU kernel crashed, or the image was not built for this GPU")                        \
  FAULT(wrong_architecture, "never",                                                                                   \
        "A program was built for another CPU. Set `compute_arch`, and use images built for it")                        \
  FAULT(recipe_mismatch, "never", "Prefill and decode workers disagree on a setting; the evidence quotes the line")    \
  FAULT(context_too_short, "never", "Input and output lengths together must fit the context length")                   \
  FAULT(bad_srun_option, "never", "srun refused one of the `srun_options`")                                            \
  FAULT(needs_root, "never", "A command in the container must run as root")                                            \
  FAULT(bad_image, "never", "Check the image's name and tag, and the credentials for its registry")                    \
  FAULT(image_import, "as is", "The image could not be pulled")                                                        \
  FAULT(descriptor_limit, "never", "Raise the limit on open files")                                                    \
  FAULT(out_of_ports, "never", "The client ran out of local ports. Set `benchmark.reuse_http_connections`")            \
  FAULT(grace_too_short, "never", "Raise `benchmark.grace_period_seconds`, unless a server crashed")                   \
  FAULT(                                                                                                               \
      benchmark_hung, "never",                                                                                         \
      "One of `benchmarks` printed nothing while the server was idle, and was stopped. Raise `stall_timeout_seconds`") \
  FAULT(server_stuck, "as is",                                                                                         \
        "After a benchmark, a server did not drain, did not answer or had logged a crash, yet did not end. A retry "   \
        "runs "                                                                                                        \
        "only the rest")                                                                                               \
  FAULT(no_result, "never", "A client ended well, but left none of the result files that it should")                   \
  FAULT(eval_failed, "never", "An eval scored below its threshold, or ran at other concurrencies")                     \
  FAULT(health_timeout, "as is",                                                                                       \
        "The server was not ready in time. The missing workers are named; read the end of their logs")                 \
  FAULT(no_progress, "as is", "The missing workers have long shown no sign of life; read the end of their logs")       \
  FAULT(step_timeout, "as is", "A step was not ready, or did not finish, within its limit")                            \
  FAULT(no_generation, "never",                                                                                        \
        "Every worker is listed, but no request completes. The evidence is the server's answer")                       \
  FAULT(step_exited, "as is; at start-up only if it was killed or lost a peer",                                        \
        "A step ended, and its log has no known signature. Add one to `log_signatures` once you know the cause")       \
  FAULT(fatal_log_line, "never at start-up, else as is", "A step logged a line that the recipe calls fatal")           \
  FAULT(telemetry_not_ready, "elsewhere if only some nodes fail",                                                      \
        "Power is required, but a sensor gives no reading. See [telemetry.md](telemetry.md)")                          \
  FAULT(power_invalid, "never", "The power package cannot be published. `srtctl power audit JOB` explains each point") \
  FAULT(benchmark_failed, "never", "A benchmark's client failed while the servers stayed healthy; read its log")       \
  FAULT(invalid_points, "never; as is if only power was at fault",                                                     \
        "The table gives each point's reasons. A custom benchmark [marks its "                                         \
        "windows](telemetry.md#marking-windows-in-a-custom-benchmark)")                                                \
  FAULT(disk_full, "as is", "Free some space. `srtctl bundle create JOB` recovers the finished points")                \
  FAULT(file_system, "as is",                                                                                          \
        "The job's files could not be written. `srtctl bundle create JOB` recovers the finished points")               \
  FAULT(launch_failed, "as is", "srun could not be started, or Slurm's controller did not answer it for ten minutes")  \
  FAULT(never_starts, "never",                                                                                         \
        "Slurm queued the job, but a limit of the partition or the account would keep it waiting for ever")            \
  FAULT(cancelled, "never", "`srtctl apply --resume` runs what is missing")                                            \
  FAULT(preempted, "as is", "Slurm gave the nodes to another job")                                                     \
  FAULT(time_limit, "as is after a valid point",                                                                       \
        "Raise `slurm.time_limit`. `srtctl apply --resume` runs what is missing")                                      \
  FAULT(supervisor_lost, "as is",                                                                                      \
        "The job left no verdict of its own. `Exec format error` in its log means that `compute_arch` is not set")     \
  FAULT(directory_gone, "as is", "The job's directory was moved or deleted")

#define SRTCTL_FAULT_ENUMERATOR(fault, retry, meaning) fault,
enum class Fault { SRTCTL_FOR_EACH_FAULT(SRTCTL_FAULT_ENUMERATOR) };

/// One of the faults above, or one that a cluster file's `log_signatures` names. Empty until a cause is diagnosed.
class FaultKind {
 public:
  FaultKind() = default;
  FaultKind(Fault fault);

  static FaultKind from_text(std::string_view name);
  std::string to_text() const { return name_; }
  bool empty() const { return name_.empty(); }
  bool operator==(const FaultKind&) const = default;

 private:
  std::string name_;
};

}  // namespace srtctl::record
