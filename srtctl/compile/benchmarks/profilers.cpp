#include "srtctl/compile/benchmarks/commands.hpp"
#include "srtctl/compile/engines/engine.hpp"
#include "srtctl/compile/workers.hpp"

namespace srtctl::compile {

std::vector<plan::Profiler> profilers_of(const Job& job) {
  constexpr int kDefaultSteps = 50;
  const recipe::Profiling& profiling = job.recipe.profiling;
  // Only these types need a request to start. `nsys-time` goes by the clock, and TensorRT-LLM counts its own steps.
  if (!is_one_of(profiling.type, {"torch", "nsys"})) return {};
  std::vector<plan::Profiler> profilers;
  for (const Worker& worker : job.layout.workers) {
    const recipe::ProfilingPhase phase = profiling.phase(worker.role->name).value_or(recipe::ProfilingPhase{});
    const bool is_left_out = phase.capture_scope == "selected" && phase.worker_index != worker.index;
    if (is_left_out || engine_of(job.recipe, *worker.role).profiles_itself) continue;
    const std::string url = "http://" + worker_endpoint(job, worker.leader());
    // Both routes are tried. Dynamo moved them in June 2026, and the image's version is unknown.
    const Words bases = job.recipe.uses_dynamo() ? Words{url + "/engine/control", url + "/engine"} : Words{url};
    const int start = phase.start_step.value_or(0);
    profilers.push_back({bases, Json::Object{{"output_dir", job.path("/logs/profiles/" + worker.role->name)},
                                             {"start_step", start},
                                             {"num_steps", phase.stop_step.value_or(start + kDefaultSteps) - start},
                                             {"activities", profiling.type == "torch" ? Words{"CPU", "GPU", "MEM"}
                                                                                      : Words{"CUDA_PROFILER"}}}});
  }
  return profilers;
}

}  // namespace srtctl::compile
