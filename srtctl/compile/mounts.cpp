#include "srtctl/compile/mounts.hpp"

#include "srtctl/base/expansion.hpp"

namespace srtctl::compile {
namespace {

bool is_special_source(std::string_view source) { return source == "tmpfs" || source == "umount"; }

class MountList {
 public:
  explicit MountList(Job& job) : job_(job) {}

  void add(plan::Mount mount, Span place) {
    const std::string text = mount.to_text();
    if (job_.has_containers() && (contains(mount.source, ":") || contains(text, ","))) {
      refuse(place, fmt::format("{} cannot mount `{}`: a path cannot hold `,` or `:`", runtime_name(), text))
          .help("mount a link or a parent folder instead; flags are joined by `+`");
    } else if (!mount.target.starts_with('/') && !mount.target.starts_with('$') && !mount.target.starts_with('.')) {
      refuse(place, fmt::format("the container path `{}` is not absolute", mount.target));
    } else if (!has(mounts_, mount)) {
      check_characters(text, place);
      mounts_.push_back(std::move(mount));
    }
  }

  /// `target` may end in `:flags`.
  void add_given(std::string_view source, std::string_view target, Span place) {
    const std::size_t colon = std::min(target.find(':'), target.size());
    plan::Mount mount{.source = expand_home(job_.expand(source, place), job_.variables),
                      .target = std::string(target.substr(0, colon)),
                      .flags = std::string(target.substr(std::min(colon + 1, target.size())))};
    if (mount.source.empty()) {
      refuse(place, "this mount's host path is empty");
      return;
    }
    if (mount.target.starts_with('/')) mount.target = path_from("/", mount.target);
    if (is_within(mount.target, plan::kRuntimeMount)) {
      refuse(place, fmt::format("`{}` is where srtctl keeps its own files", plan::kRuntimeMount));
    }
    if (!is_special_source(mount.source)) {
      mount.source = path_from(job_.plan.site.root, mount.source);
      job_.require_path(mount.source, "the source of the mount " + mount.target, "create it, or remove the mount");
    }
    add(std::move(mount), place);
  }

  void add_extra_mounts() {
    for (std::size_t i = 0; i < job_.recipe.extra_mount.size(); ++i) {
      const std::string_view text = job_.recipe.extra_mount[i];
      const Span place = job_.recipe.at(fmt::format("extra_mount.{}", i));
      if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
        add_given(text.substr(0, colon), text.substr(colon + 1), place);
      } else {
        refuse(place, "this mount has no container path").help("write `host:container`");
      }
    }
  }

  void add_templated_mounts() {
    if (job_.recipe.container_mounts.empty()) return;
    const TextMap values{{"job_id", job_.plan.job_id},
                         {"run_name", job_.recipe.name + "_" + job_.plan.job_id},
                         {"head_node_ip", job_.address_of(job_.layout.head)},
                         {"log_dir", job_.logs()},
                         {"model_path", job_.model.source},
                         {"container_image", job_.image},
                         {"gpus_per_node", std::to_string(job_.recipe.gpus_per_node())}};
    for (const auto& [source, target] : job_.recipe.container_mounts) {
      const Span place = job_.recipe.tree["container_mounts"][source].place();
      add_given(fill_placeholders(source, values), job_.expand(fill_placeholders(target, values), place), place);
    }
  }

  std::vector<plan::Mount> take() { return std::move(mounts_); }

 private:
  plan::ContainerRuntime runtime() const { return job_.settings.cluster.runtime(); }
  std::string_view runtime_name() const { return name_of(runtime()); }

  /// pyxis passes each mount through a double-quoted string of a shell. Apptainer splits its list of mounts as CSV.
  std::string_view unmountable_characters() const {
    if (runtime() != plan::ContainerRuntime::pyxis) return job_.has_containers() ? "\"\\\n" : "";
    // Until all variables are expanded, `$` is allowed. It may begin a variable that will have a value at launch, or
    // that has been reported as unset already.
    const bool is_expanded = job_.settings.purpose == Purpose::launch && !job_.diagnostics.has_errors();
    return is_expanded ? "$`\"'\\\n" : "`\"'\\\n";
  }

  void check_characters(const std::string& mount, Span place) {
    const std::size_t at = mount.find_first_of(unmountable_characters());
    if (at == std::string::npos) return;
    const TextMap names{{"$", "`$`"}, {"\\", "backslash"}, {"\n", "line break"}};
    // This is only a warning if the job may be simulated, because a simulated job mounts nothing.
    const Severity severity = job_.settings.purpose == Purpose::inspect ? Severity::warning : Severity::error;
    job_.diagnostics
        .add(severity, place, "bad-mount",
             fmt::format("{} cannot mount `{}`, which has a {}", runtime_name(), mount,
                         names.get(mount.substr(at, 1), "quote")))
        .help("use a link or a parent folder instead");
  }

  Diagnostic& refuse(Span place, std::string message) {
    return job_.diagnostics.add(Severity::error, place, "bad-mount", std::move(message));
  }

  Job& job_;
  std::vector<plan::Mount> mounts_;
};

}  // namespace

std::vector<plan::Mount> job_mounts(Job& job) {
  MountList list(job);
  list.add({job.logs(), "/logs"}, {});
  list.add({job.plan.job_directory + "/runtime", std::string(plan::kRuntimeMount)}, {});
  if (!job.model.is_remote) list.add({job.model.source, "/model"}, job.recipe.at("model.path"));
  if (!job.model.staged.empty()) {
    // Mount a parent folder, because the staged folder may not exist yet.
    const std::string parent = path_from(job.model.staged, "../..");
    const std::string shared = parent == "/" ? path_from(job.model.staged, "..") : parent;
    list.add({shared, shared}, job.recipe.at("model.stage_dir"));
  }
  list.add({path_from(job.plan.site.root, "configs"), "/configs"}, {});
  for (const auto& [source, target] : job.settings.cluster.default_mounts) list.add_given(source, target, {});
  list.add_extra_mounts();
  if (!job.workflow.workspace.empty()) list.add_given(job.workflow.workspace, "/infmax-workspace", {});
  list.add_templated_mounts();
  return list.take();
}

}  // namespace srtctl::compile
