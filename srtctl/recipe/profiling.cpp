#include "srtctl/recipe/profiling.hpp"

namespace srtctl::recipe {

void ProfilingPhase::fields(yaml::Fields& table) {
  table.add("start_step", start_step, "The first engine step to capture.", {.min = 0});
  table.add("stop_step", stop_step, "The step to stop at.", {.min = 0});
  table.add("capture_scope", capture_scope, "Run every process under nsys, or one.", {.choices = "all selected"});
  table.add("worker_index", worker_index, "The selected worker.", {.min = 0});
  table.add("worker_rank", worker_rank, "The selected process of that worker.", {.min = 0});
}

void Profiling::fields(yaml::Fields& table) {
  table.add("type", type, "`nsys` and `torch` capture a range of engine steps. `nsys-time` captures a span of time.",
            {.choices = "none torch nsys nsys-time"});
  table.add("prefill", prefill, "The steps to capture in prefill workers.");
  table.add("decode", decode, "The steps to capture in decode workers.");
  table.add("aggregated", aggregated, "The steps to capture in agg workers.");
  table.add("delay_secs", delay_secs, "nsys-time: from the worker's start to the capture's.", {.min = 0});
  table.add("duration_secs", duration_secs, "nsys-time: the capture's length.", {.min = 1});
  table.add("benchmark_duration_secs", benchmark_duration_secs, "nsys-time: how long to send requests.", {.min = 1});
  table.add("extra_nsys_args", extra_nsys_args, "More arguments for `nsys profile`.");
  table.add("nsys_trace", nsys_trace, "nsys's option `-t`. trtllm adds `ucx` to the default.");
  table.add("trace_fork_before_exec", trace_fork_before_exec, "nsys's flag of that name. Default: on under Dynamo.");
  table.add("capture_range_end", capture_range_end, "nsys's flag of that name.");
  table.unused("detailed_trace_annotation", "More NVTX ranges.");
  table.unused("nsys_library_paths", "Libraries for nsys; set `LD_LIBRARY_PATH` in the role's `env`.");
  for (const std::string_view key : {"isl", "osl", "concurrency"}) table.unused(key, "An old way to size the traffic.");
}

}  // namespace srtctl::recipe
