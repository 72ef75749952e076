#include "srtctl/compile/passes.hpp"

namespace srtctl::compile {
namespace {

Words add_host_commands(Job& job, const Words& commands, plan::Stage stage) {
  if (commands.empty()) return {};
  const cluster::HostSetup& setup = *job.recipe.host_setup;
  const bool is_teardown = stage == plan::Stage::teardown;
  const std::string name = is_teardown ? "host-teardown" : role_name(plan::Role::host_setup);
  // The braces keep a comment or a newline at a command's end from swallowing the `&&`.
  Words groups;
  for (const std::string& command : commands) groups.push_back("{ " + command + "\n}");
  return job.add_on_each(
      {.name = name,
       .kind = plan::StepKind::hook,
       .role = name,
       .env = job.environment,
       .argv = {"bash", "-c", commands.size() == 1 ? commands.front() : join(groups, " && ")},
       .log = replace_all(name, "-", "_") + "_%N.out",
       .stage = stage,
       .lifetime = plan::Lifetime::task,
       .timeout_s = Seconds(setup.timeout_seconds),
       .on_failure = is_teardown || setup.ignore_failure ? plan::OnFailure::warn : plan::OnFailure::fail_job},
      setup.nodes == "all" ? job.layout.all_nodes() : job.layout.worker_nodes);
}

plan::Step model_task(const Job& job, const std::string& name, const Words& after) {
  plan::Step step = job.container_step(name, plan::StepKind::service, name, job.layout.worker_nodes.front());
  step.stage = plan::Stage::prepare;
  step.lifetime = plan::Lifetime::task;
  step.after = after;
  step.timeout_s = Seconds(3600);
  return step;
}

/// The model is downloaded once, because workers that all download into one cache would wait for each other's locks.
void add_download(Job& job, const Words& after) {
  TextMap variables;
  for (const recipe::Role* role : job.recipe.roles.all()) {
    for (const auto& [name, value] : role->env) {
      if (name.starts_with("HF_") || name.starts_with("HUGGING_FACE_")) variables.set_default(name, value);
    }
  }
  if (variables.get("HF_HOME").empty()) return;
  plan::Step step = model_task(job, "model-download", after);
  for (const auto& [name, value] : variables) step.env.set_default(name, value);
  step.argv = {"bash", job.script("download-model.sh"), job.model.source};
  step.log = "model_download.out";
  step.on_failure = plan::OnFailure::warn;
  step.params = Json::Object{{"model", job.model.source}, {"hf_home", variables.get("HF_HOME")}};
  job.add(std::move(step));
}

void add_staging(Job& job, const Words& after) {
  plan::Step step = model_task(job, "model-stage", after);
  step.argv = {"bash", job.script("stage-model.sh"), job.model.path, job.model.staged};
  step.log = "model_stage_%N.out";
  step.timeout_s.reset();
  step.params.set("destination", job.model.staged);
  job.add_on_each(std::move(step), job.layout.worker_nodes);
}

}  // namespace

void add_preparation(Job& job) {
  const Words host_setup = add_host_commands(job, job.recipe.host_setup->commands, plan::Stage::prepare);
  add_host_commands(job, job.recipe.host_setup->teardown, plan::Stage::teardown);
  if (job.layout.workers.empty()) return;
  if (job.model.is_remote) add_download(job, host_setup);
  if (!job.model.staged.empty()) add_staging(job, host_setup);
}

}  // namespace srtctl::compile
