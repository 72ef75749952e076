#include "srtctl/launch/containers.hpp"

#include "srtctl/cluster/image_name.hpp"
#include "srtctl/launch/step_script.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::launch {
namespace {

/// enroot's hooks and Apptainer read these before the container exists, so the step's script would set them too late.
bool configures_runtime(std::string_view name) {
  return starts_with_any(name, {"ENROOT_", "NVIDIA_", "MELLANOX_", "APPTAINER", "SINGULARITY"});
}

void add_pyxis_options(const plan::Step& step, TextMap& options) {
  options["container-image"] = step.image;
  for (const std::string option : {"container-entrypoint", "container-mount-home"}) {
    if (!step.srun_options.contains(option)) options["no-" + option] = "";
  }
  // Make the container's file system writable, because pip must write to it. enroot's default is read-only unless the
  // site says otherwise.
  if (!step.srun_options.contains("container-readonly") && !step.env.contains("ENROOT_ROOTFS_WRITABLE"))
    options["container-writable"] = "";
  // pyxis keeps only the last of a repeated option, so the user's lists are joined to ours.
  const auto add_list = [&](std::string_view option, Words list) {
    if (const std::string* more = step.srun_options.find(option)) list.push_back(*more);
    if (!list.empty()) options[option] = join(list, ",");
  };
  add_list("container-mounts", mapped(step.mounts, &plan::Mount::to_text));
  Words variables;
  for (const auto& [name, value] : step.env) {
    if (!step.shell || configures_runtime(name)) variables.push_back(name);
  }
  add_list("container-env", variables);
}

void add_apptainer_mounts(const plan::Step& step, Words& argv) {
  // If two mounts have the same target, the plan means the last, but Apptainer would take the first.
  OrderedMap<plan::Mount> by_target;
  for (const plan::Mount& mount : plan::all_mounts(step)) by_target[mount.target] = mount;
  for (const auto& [target, mount] : by_target) {
    if (mount.source == "umount") continue;
    const std::string_view access = has(split(mount.flags, '+'), "ro") ? ":ro" : "";
    argv.push_back(mount.source == "tmpfs" ? "--scratch=" + target
                                           : fmt::format("--bind={}:{}{}", mount.source, target, access));
  }
}

Words apptainer_command(const plan::Plan& plan, const plan::Step& step) {
  const TextMap& given = step.srun_options;
  Words argv{"bash",
             record::JobDirectory{plan.job_directory}.runtime() / "run-in-apptainer.sh",
             given.contains("container-readonly") ? "readonly" : "writable",
             given.contains("container-entrypoint") ? "run" : "exec",
             "--no-eval",
             "--no-mount=cwd",
             "--pwd=" + given.get("container-workdir", "/")};
  if (!given.contains("container-mount-home")) argv.emplace_back("--no-home");
  // Without --ignore-subuid, the overlay would fill with files of subordinate ids, which the user cannot remove.
  if (given.contains("container-remap-root")) append(argv, {"--fakeroot", "--ignore-subuid"});
  add_apptainer_mounts(step, argv);
  argv.push_back(cluster::is_registry_image(step.image) ? cluster::apptainer_uri(step.image) : step.image);
  return argv;
}

/// Ranks how well a log line explains why a container did not start. 0 means not at all.
int explanatory_rank(std::string_view line) {
  // pyxis indents enroot's own log, which has the reason. Its other lines mostly say which stage failed.
  if (contains(line, "pyxis:     ")) return contains(line, "FATAL") ? 4 : 3;
  if (contains(line, "FATAL")) return 4;
  if (!contains(line, "pyxis: ") || !contains(line, "error") || contains(line, "pyxis: printing ")) return 0;
  return contains_any(line, {"pyxis: couldn't chdir", "pyxis: --container-"}) ? 2 : 1;
}

}  // namespace

Words containerize(const plan::Plan& plan, const plan::Step& step, TextMap& options) {
  Words argv;
  if (plan.site.container_runtime == plan::ContainerRuntime::apptainer) {
    plan::drop_container_options(options);
    argv = apptainer_command(plan, step);
  } else {
    add_pyxis_options(step, options);
  }
  append(argv, {step.shell ? "bash" : "/bin/sh", fmt::format("{}/keep-task.sh", plan::kRuntimeMount)});
  append(argv, task_command(plan, step));
  return argv;
}

TextMap runtime_variables(const plan::Plan& plan, const plan::Step& step) {
  const bool is_apptainer = plan.site.container_runtime == plan::ContainerRuntime::apptainer;
  TextMap variables;
  for (const auto& [name, value] : step.env) {
    if (configures_runtime(name)) {
      variables[name] = value;
    } else if (is_apptainer && !step.shell) {
      variables["APPTAINERENV_" + name] = value;  // With this prefix, the variable overrides the image's own value.
    }
  }
  return variables;
}

std::optional<TaskReport> parse_task_report(std::string_view line) {
  constexpr std::string_view kMark = "srtctl: container: ";
  const std::size_t start = line.rfind(kMark);
  if (start == std::string_view::npos) return std::nullopt;
  const auto words = split_blanks(line.substr(start + kMark.size()));
  if (words.size() != 5 || !is_one_of(words[0], {"started", "ended"})) return std::nullopt;
  const auto number = [](std::string_view word) { return static_cast<int>(parse_integer(word).value_or(0)); };
  return TaskReport{.moment = words[0] == "started" ? TaskReport::Moment::started : TaskReport::Moment::ended,
                    .task = number(words[1]),
                    .tasks = number(words[2]),
                    .node = std::string(words[3]),
                    .code = number(words[4]),
                    .text_before = line.substr(0, start)};
}

std::string container_failure_reason(const Words& lines) {
  // Search from the end, because the last of enroot's lines has its conclusion.
  const auto best = std::ranges::max_element(lines.rbegin(), lines.rend(), {}, explanatory_rank);
  return best == lines.rend() || explanatory_rank(*best) == 0 ? "" : *best;
}

}  // namespace srtctl::launch
