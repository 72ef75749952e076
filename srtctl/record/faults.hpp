#pragma once

// The kinds of fault that end a job. Scripts and the sweep's retry policy tell faults apart by these names, and
// docs/troubleshooting.md is made from the table.

#include <span>
#include <string>
#include <string_view>

namespace srtctl::record {

enum class Fault {
  port_taken,
  gpu_held,
  path_missing,
  clock_unsynchronised,
  gpu_numbering,
  no_address,
  unreachable,
  foreign_server,
  node_lost,
  container_start,
  container_timeout,
  old_glibc,
  gpu_fault,
  fabric_fault,
  driver_fault,
  network_fault,
  driver_too_old,
  kv_transfer,
  out_of_memory,
  host_out_of_memory,
  bad_engine_flag,
  missing_software,
  kernel_fault,
  wrong_architecture,
  recipe_mismatch,
  context_too_short,
  bad_srun_option,
  needs_root,
  bad_image,
  image_import,
  descriptor_limit,
  out_of_ports,
  grace_too_short,
  benchmark_hung,
  server_stuck,
  no_result,
  eval_failed,
  health_timeout,
  no_progress,
  step_timeout,
  no_generation,
  step_exited,
  fatal_log_line,
  telemetry_not_ready,
  power_invalid,
  benchmark_failed,
  invalid_points,
  disk_full,
  file_system,
  launch_failed,
  never_starts,
  cancelled,
  preempted,
  time_limit,
  supervisor_lost,
  directory_gone,
};

struct FaultEntry {
  Fault fault;
  std::string_view name;
  std::string_view retry;  // The text of the manual's Retry column.
  std::string_view meaning;
};

std::span<const FaultEntry> fault_table();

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
