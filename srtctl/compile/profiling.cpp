#include "srtctl/compile/profiling.hpp"

#include "srtctl/compile/engines/engine.hpp"
#include "srtctl/compile/flags.hpp"

namespace srtctl::compile {

TextMap profiled_steps(const Job& job, const recipe::Role& role) {
  const auto& phase = job.recipe.profiling.phase(role.name);
  const std::string prefix = "PROFILE_" + to_upper(role.name);
  TextMap env;
  if (phase && phase->start_step) env[prefix + "_START_STEP"] = std::to_string(*phase->start_step);
  if (phase && phase->stop_step) env[prefix + "_STOP_STEP"] = std::to_string(*phase->stop_step);
  return env;
}

TextMap profiling_environment(const Job& job, const recipe::Role& role) {
  const recipe::Profiling& profiling = job.recipe.profiling;
  if (!profiling.enabled()) return {};
  TextMap env{{"PROFILING_MODE", role.name}, {"PROFILE_TYPE", profiling.type}};
  env.update(profiled_steps(job, role));
  const auto& phase = profiling.phase(role.name);
  if (profiling.type == "torch") {
    env["SGLANG_TORCH_PROFILER_DIR"] = job.path("/logs/profiles/" + role.name);
  } else if (profiling.type == "nsys-time") {
    env["PROFILE_BENCHMARK_DURATION_SECS"] = std::to_string(profiling.benchmark_duration_secs);
  } else if (phase && phase->start_step && phase->stop_step) {
    env["TLLM_PROFILE_START_STOP"] = fmt::format("{}-{}", *phase->start_step, *phase->stop_step);
    env["TLLM_LLMAPI_ENABLE_NVTX"] = "1";
  }
  return env;
}

Words nsys_prefix(const Job& job, const Worker& worker, const Process& process) {
  const recipe::Profiling& profiling = job.recipe.profiling;
  if (!profiling.type.starts_with("nsys")) return {};
  const auto& phase = profiling.phase(worker.role->name);
  if (phase && phase->capture_scope == "selected" &&
      (phase->worker_index != worker.index || phase->worker_rank != process.rank)) {
    return {};
  }
  const bool by_steps = profiling.type == "nsys";
  const Words range = by_steps ? Words{"-c", "cudaProfilerApi", "--capture-range-end", profiling.capture_range_end}
                               : Words{"--delay", std::to_string(profiling.delay_secs.value_or(0)), "--duration",
                                       std::to_string(profiling.duration_secs.value_or(0))};
  const Words overwrite{"--force-overwrite", "true"};
  const std::string output = job.path(fmt::format("/logs/profiles/{0}/{1}_{0}_w{2}_profile_", worker.role->name,
                                                  job.name_of(process.node), worker.index));

  Words words{job.variables.get("SRTCTL_NSYS_BIN", "nsys"), "profile", "-t", profiling.nsys_trace};
  if (engine_of(job.recipe, *worker.role).one_mpi_step) {
    if (profiling.nsys_trace == recipe::Profiling{}.nsys_trace) words.back() += ",ucx";
    for (const Words& part : {Words{"--sample=none", "--cuda-graph-trace=node"}, range, profiling.extra_nsys_args,
                              Words{"--kill", "none", "--wait", "all"}, overwrite}) {
      append(words, part);
    }
    append_flag(words, "-o", output + "rank%q{SLURM_PROCID}");
    return words;
  }
  words.emplace_back("--cuda-graph-trace=node");
  append(words, by_steps ? range : overwrite);
  append(words, by_steps ? overwrite : range);
  append(words, profiling.extra_nsys_args);
  if (profiling.trace_fork_before_exec.value_or(job.recipe.uses_dynamo()))
    words.emplace_back("--trace-fork-before-exec=true");
  append_flag(words, "-o", output + "gpu" + join_numbers(process.gpus, "-"));
  return words;
}

}  // namespace srtctl::compile
