#include "srtctl/plan/listing.hpp"

namespace srtctl::plan {
namespace {

void give_own_folders(Step& step, const Benchmark& benchmark) {
  step.log = benchmark.folder() / step.log;
  const auto logs = std::ranges::find(step.mounts, "/logs", &Mount::target);
  if (logs != step.mounts.end()) {
    const Mount whole{logs->source, std::string(kJobLogsMount)};
    logs->source = Path(logs->source) / benchmark.folder();
    step.mounts.push_back(whole);
  }
  const std::string shared = scratch_in_container() + "/";
  const auto move_scratch = [&](Words& command) {
    for (std::string& word : command) word = replace_all(word, shared, shared + benchmark.name + "/");
  };
  std::ranges::for_each(step.before, move_scratch);
  move_scratch(step.argv);
}

}  // namespace

std::string scratch_in_container() { return Path(kRuntimeMount) / record::JobDirectory().scratch().filename(); }

void list_benchmark(Plan& plan, Benchmark& benchmark, const std::string& name) {
  benchmark.name = name;
  benchmark.is_listed = true;
  plan.file_texts[benchmark.folder().native() + "/"] = "";
  const Path scratch = record::JobDirectory{plan.job_directory}.scratch();
  for (Path* prepared : {&benchmark.load.prompt_folder, &benchmark.load.dataset_file}) {
    if (!prepared->empty()) *prepared = scratch / name / prepared->filename();
  }
  for (std::string* step_name : {&benchmark.setup_step, &benchmark.step}) {
    const auto step = std::ranges::find(plan.steps, *step_name, &Step::name);
    if (step == plan.steps.end()) continue;
    step->name = *step_name += "." + name;
    step->on_failure = OnFailure::warn;
    give_own_folders(*step, benchmark);
    if (benchmark.client == Client::native && step->kind == StepKind::benchmark)
      append(step->argv, {"--benchmark", name});
  }
}

}  // namespace srtctl::plan
