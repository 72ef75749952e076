#include "srtctl/sim/simulate.hpp"

#include "srtctl/plan/host_paths.hpp"
#include "srtctl/record/job_directory.hpp"
#include "srtctl/sim/example.hpp"

namespace srtctl::sim {
namespace {

constexpr std::string_view kPlainReadyLine = "simulated and ready";
constexpr int kFirstSparePort = 8900;

void drop_gpu_requests(TextMap& options) {
  for (const auto& [name, value] : TextMap(options)) {
    const bool is_resource_list = name.starts_with("gres") || name.starts_with("tres");
    if (contains(name, "gpu") || (is_resource_list && contains(value, "gpu")) || name == "gres-flags")
      options.erase(name);
  }
}

void make_answerable(std::vector<plan::Probe>& probes) {
  for (plan::Probe& probe : probes) {
    if (probe.body.empty() && !example_of(probe.pattern)) probe.pattern = kPlainReadyLine;
  }
}

/// A simulated job sends token ids, because it has no tokenizer and its data set may be inside the image.
void send_token_ids(plan::Workload& load) {
  load.prompt_mode = plan::PromptMode::ids;
  load.dataset_file.clear();
  for (const auto& [value, fallback] :
       {std::pair{&load.vocab_size, kVocabularySize}, {&load.isl, 1024}, {&load.osl, 128}}) {
    if (*value <= 0) *value = fallback;
  }
}

void replace_program(plan::Step& step, const record::JobDirectory& job) {
  // The real command and variables stay in the plan, for dry-run and compare to show.
  const Words player = {job.program(), "sim", "--job", job.root, "--step", step.name, "--"};
  step.argv.insert(step.argv.begin(), player.begin(), player.end());
  // An image's search paths and preloads would break the program that stands in.
  for (const char* name : {"PATH", "LD_LIBRARY_PATH", "LD_PRELOAD"}) step.env.erase(name);
  step.ntasks = static_cast<int>(step.nodes.size());
  step.task_nodes.clear();
  step.srun_options.erase("ntasks-per-node");
  make_answerable(step.ready);
}

void simulate_step(plan::Step& step, const plan::Benchmark* benchmark, const record::JobDirectory& job) {
  step.mpi.clear();
  step.preamble.clear();
  step.before.clear();
  drop_gpu_requests(step.srun_options);
  const bool runs_as_it_is =
      benchmark && (benchmark->client == plan::Client::native || benchmark->client == plan::Client::command);
  if (!runs_as_it_is) replace_program(step, job);
}

}  // namespace

plan::Plan simulate(const plan::Plan& plan) {
  plan::Plan simulated = plan;
  simulated.simulated = true;
  simulated.environment["SRTCTL_SIMULATED"] = "1";
  simulated.required_paths.clear();
  for (TextMap& directives : simulated.sbatch) drop_gpu_requests(directives);
  make_answerable(simulated.health.probes);
  for (plan::Benchmark& benchmark : simulated.benchmarks) {
    if (benchmark.client == plan::Client::native) send_token_ids(benchmark.load);
  }

  int spare_port = kFirstSparePort;
  for (plan::Step& step : simulated.steps) {
    if (step.kind == plan::StepKind::agent) continue;
    // Without containers, the step's paths are host paths already.
    if (plan.site.container_runtime == plan::ContainerRuntime::none) step.mounts.clear();
    plan::move_to_bare_host(plan, step);
    simulate_step(step, plan.benchmark_of_step(step.name), {plan.job_directory});
    // The other simulated programs must be able to reach each worker.
    if (step.leads_a_worker() && step.ports.empty()) step.ports["sys"] = spare_port++;
  }
  return simulated;
}

}  // namespace srtctl::sim
