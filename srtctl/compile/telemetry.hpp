#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// Adds the exporters, and `plan.telemetry` if power is measured.
void add_telemetry(Job& job);
/// Has the collector record the engines' and frontends' own metrics, with or without power. Call it once their steps
/// and the benchmark's are there.
void add_engine_metrics(Job& job);

/// With the built-in counter file, which has no profiling fields.
Words dcgm_exporter_command(int port, int collect_interval_ms = 100);
Words node_exporter_command(int port);

}  // namespace srtctl::compile
