#include "srtctl/plan/listing.hpp"

namespace srtctl::plan {
namespace {

std::string with_folder(const std::string& parent, const Path& folder) {
  return folder.empty() ? parent : parent + "/" + folder.native();
}

Path scratch_folder_of(const Benchmark& benchmark) { return benchmark.is_listed ? benchmark.name : ""; }

void move_step(Step& step, const Plan& plan, const Benchmark& from, const Benchmark& to) {
  const record::JobDirectory job{plan.job_directory};
  const std::string old_name = step.name;
  step.name = step.name.substr(0, step.name.find('.')) + (to.is_listed ? "." + to.name : "");
  step.log = to.folder() / Path(step.log).filename();
  step.on_failure = to.is_listed || to.is_optional ? OnFailure::warn : OnFailure::fail_job;

  TextMap moves;
  for (const std::string& scratch : {scratch_in_container(), job.scratch().native()}) {
    moves[with_folder(scratch, scratch_folder_of(from)) + "/"] = with_folder(scratch, scratch_folder_of(to)) + "/";
  }
  std::erase_if(step.mounts, [](const Mount& mount) { return mount.target == kJobLogsMount; });
  if (Mount* logs = find_by(step.mounts, "/logs", &Mount::target)) {
    logs->source = with_folder(job.logs(), to.folder());
    if (to.is_listed) step.mounts.push_back({job.logs(), std::string(kJobLogsMount)});
  } else {
    moves[with_folder(job.logs(), from.folder())] = with_folder(job.logs(), to.folder());
  }
  const auto move_paths = [&](std::string& text) {
    for (const auto& [before, after] : moves) text = replace_all(text, before, after);
  };
  for (Words& command : step.before) std::ranges::for_each(command, move_paths);
  std::ranges::for_each(step.argv, move_paths);
  for (auto& [variable, value] : step.env) move_paths(value);
  // A simulated program gets the name of its step as an argument, so rename that too.
  if (const auto flag = std::ranges::search(step.argv, Words{"--step", old_name}); !flag.empty())
    flag.back() = step.name;

  if (to.client != Client::native || step.kind != StepKind::benchmark) return;
  step.argv.erase(std::ranges::find(step.argv, "--benchmark"), step.argv.end());
  if (to.is_listed) append(step.argv, {"--benchmark", to.name});
}

}  // namespace

std::string scratch_in_container() { return Path(kRuntimeMount) / record::JobDirectory().scratch().filename(); }

void list_benchmark(Plan& plan, Benchmark& benchmark, const std::string& name) {
  const Benchmark before = benchmark;
  benchmark.name = name;
  benchmark.is_listed = !is_one_of(name, {record::kSoleBenchmark, kPostEval});
  plan.file_texts.erase(before.folder().native() + "/");
  if (benchmark.is_listed) plan.file_texts[benchmark.folder().native() + "/"] = "";
  const Path scratch = record::JobDirectory{plan.job_directory}.scratch() / scratch_folder_of(benchmark);
  for (Path* prepared : {&benchmark.load.prompt_folder, &benchmark.load.dataset_file}) {
    if (!prepared->empty()) *prepared = scratch / prepared->filename();
  }
  for (std::string* step_name : {&benchmark.setup_step, &benchmark.step}) {
    Step* step = find_by(plan.steps, *step_name, &Step::name);
    if (!step) continue;
    move_step(*step, plan, before, benchmark);
    for (Step& other : plan.steps) std::ranges::replace(other.after, *step_name, step->name);
    *step_name = step->name;
  }
}

void drop_benchmarks(Plan& plan, const std::function<bool(const Benchmark&)>& chosen) {
  std::erase_if(plan.benchmarks, [&](const Benchmark& benchmark) {
    if (!chosen(benchmark)) return false;
    std::erase_if(plan.steps,
                  [&](const Step& step) { return step.name == benchmark.step || step.name == benchmark.setup_step; });
    plan.file_texts.erase(benchmark.folder().native() + "/");
    return true;
  });
}

}  // namespace srtctl::plan
