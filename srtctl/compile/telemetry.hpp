#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// Adds the exporters, and `plan.telemetry` if power is measured.
void add_telemetry(Job& job);

/// Checks the `storage_subdir` of a record that is stored beside the power package. `path` is the key's path in the
/// recipe.
void check_other_subdir(Job& job, std::string_view path, const std::string& subdir);

/// The command uses the built-in counter file, which has no profiling fields.
Words dcgm_exporter_command(const Job& job, int port, int collect_interval_ms = 100);
Words node_exporter_command(int port);

}  // namespace srtctl::compile
