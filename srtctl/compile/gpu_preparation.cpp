#include "srtctl/compile/passes.hpp"
#include "srtctl/power/probe_results.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::compile {
namespace {

plan::Step gpu_task(const Job& job, const std::string& name, const std::string& role, plan::Stage stage) {
  return {.name = name,
          .kind = plan::StepKind::hook,
          .role = role,
          .srun_options = job.recipe.srun_options,
          .argv = {record::JobDirectory{job.plan.job_directory}.program()},
          .log = replace_all(name, "-", "_") + "_%N.out",
          .stage = stage,
          .lifetime = plan::Lifetime::task,
          .timeout_s = Seconds(300)};
}

/// Why a profile cannot be applied, checked and undone; empty if it can.
std::string_view flaw_of(const cluster::GpuProfile& profile) {
  if (profile.apply.empty() && (profile.power_limit_w || profile.boost_slider)) {
    return "has no `apply`, and Slurm can set only the clock";
  }
  if (profile.apply.empty() && !profile.sm_clock_mhz) return "sets nothing";
  if (profile.apply.empty() != profile.restore.empty()) return "must have both `apply` and `restore`, or neither";
  if (profile.check.empty() && (profile.boost_slider || (!profile.sm_clock_mhz && !profile.power_limit_w))) {
    return "needs `check`, since srtctl reads back only the clock and the power cap";
  }
  return "";
}

class GpuProfileSteps {
 public:
  GpuProfileSteps(Job& job, const cluster::GpuProfile& profile) : job_(job), profile_(profile) {}

  /// Returns the steps after which the profile's settings are in force.
  Words add(const Words& after) {
    plan::Step apply = checking_step("applied", plan::Stage::prepare);
    apply.after = after;
    if (profile_.apply.empty()) {
      leave_clock_to_slurm(apply);
    } else {
      std::vector<Words> commands = in_shells(profile_.apply);
      commands.insert(commands.begin(), read_back("before"));
      apply.before.insert(apply.before.begin(), commands.begin(), commands.end());
      add_restoring_step();
    }
    add_check_before_benchmark();
    return job_.add_on_each(std::move(apply), job_.layout.worker_nodes);
  }

 private:
  static std::vector<Words> in_shells(const Words& commands) {
    return mapped(commands, [](const std::string& command) { return Words{"bash", "-c", command}; });
  }

  Words read_back(const std::string& moment) const {
    return {record::JobDirectory{job_.plan.job_directory}.program(), "gpu-settings",
            "--profile=" + job_.recipe.telemetry.gpu_profile, "--moment=" + moment,
            "--output-dir=" + job_.logs() + "/gpu_profile"};
  }

  /// The recipe's srun options are left out: they could change where and how an administrator's commands run.
  plan::Step step_at(const std::string& moment, plan::Stage stage) const {
    plan::Step step = gpu_task(job_, "gpu-profile-" + moment, "gpu-profile", stage);
    step.srun_options = {};
    step.argv = read_back(moment);
    for (const auto& [name, value] : {std::pair{"SRTCTL_SM_CLOCK_MHZ", profile_.sm_clock_mhz},
                                      {"SRTCTL_POWER_LIMIT_W", profile_.power_limit_w},
                                      {"SRTCTL_BOOST_SLIDER", profile_.boost_slider}}) {
      if (value) step.env[name] = std::to_string(*value);
    }
    return step;
  }

  plan::Step checking_step(const std::string& moment, plan::Stage stage) const {
    plan::Step step = step_at(moment, stage);
    step.before = in_shells(profile_.check);
    if (profile_.sm_clock_mhz) step.argv.push_back(fmt::format("--sm-clock={}", *profile_.sm_clock_mhz));
    if (profile_.power_limit_w) step.argv.push_back(fmt::format("--power-limit={}", *profile_.power_limit_w));
    return step;
  }

  /// Slurm sets the clock as a step starts, and puts it back as the step ends.
  void leave_clock_to_slurm(plan::Step& trial) {
    // Name the memory clock too. Slurm passes both clocks to NVML at once, and NVML sets neither if the memory clock is
    // missing.
    const std::string clock = fmt::format("{},memory=high", *profile_.sm_clock_mhz);
    trial.srun_options["gpu-freq"] = clock;
    for (plan::Step& step : job_.plan.steps) {
      if (step.kind == plan::StepKind::worker || step.is(plan::Role::probe)) step.srun_options["gpu-freq"] = clock;
    }
  }

  void add_restoring_step() {
    plan::Step step = step_at("restored", plan::Stage::teardown);
    // One command that fails must not keep the others from running.
    step.before = {{"bash", "-c", R"(for undo; do bash -c "$undo" || failed=1; done; exit "${failed-0}")", "restore"}};
    append(step.before.front(), profile_.restore);
    step.on_failure = plan::OnFailure::warn;
    job_.add_on_each(std::move(step), job_.layout.worker_nodes);
  }

  /// Loading the engines takes long enough for something else to have changed the settings.
  void add_check_before_benchmark() {
    const Words checks = job_.add_on_each(checking_step("serving", plan::Stage::measure), job_.layout.worker_nodes);
    for (plan::Step& step : job_.plan.steps) {
      if (step.kind == plan::StepKind::benchmark) append(step.after, checks);
    }
  }

  Job& job_;
  const cluster::GpuProfile& profile_;
};

const cluster::GpuProfile* chosen_profile(Job& job) {
  const std::string& name = job.recipe.telemetry.gpu_profile;
  if (name.empty()) return nullptr;
  const Span place = job.recipe.at("telemetry.gpu_profile");
  const cluster::GpuProfile* profile = job.settings.cluster.gpu_profiles.find(name);
  if (profile == nullptr) {
    const Words names = job.settings.cluster.gpu_profiles.keys();
    // A recipe may be validated without the cluster file that defines its profile.
    const bool is_certain = !names.empty() || job.settings.purpose == Purpose::launch;
    job.diagnostics
        .add(is_certain ? Severity::error : Severity::warning, place, "bad-telemetry",
             fmt::format("the cluster file has no GPU profile `{}`", name))
        .help(names.empty() ? "its administrator defines them under `gpu_profiles`" : "it has " + join(names, ", "));
  } else if (const std::string_view flaw = flaw_of(*profile); !flaw.empty()) {
    job.diagnostics.error(place, "bad-telemetry", "the cluster file's GPU profile `{}` {}", name, flaw);
    return nullptr;
  }
  return profile;
}

}  // namespace

void add_gpu_preparation(Job& job) {
  if (job.layout.workers.empty()) return;
  Words host_setup;
  for (const plan::Step& step : job.plan.steps) {
    if (step.is(plan::Role::host_setup)) host_setup.push_back(step.name);
  }
  if (job.recipe.telemetry.startup_probe) {
    plan::Step probe = gpu_task(job, "gpu-probe", role_name(plan::Role::probe), plan::Stage::prepare);
    append(probe.argv, {"probe", fmt::format("--output-dir={}/{}", job.logs(), power::kProbeFolder)});
    probe.after = host_setup;
    probe.on_failure = plan::OnFailure::warn;
    job.add_on_each(std::move(probe), job.layout.worker_nodes);
  }
  const cluster::GpuProfile* profile = chosen_profile(job);
  if (profile == nullptr) return;
  const Words applied = GpuProfileSteps(job, *profile).add(host_setup);
  for (plan::Step& step : job.plan.steps) {
    if (step.is(plan::Role::probe)) append(step.after, applied);
  }
}

}  // namespace srtctl::compile
