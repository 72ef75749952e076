#include "srtctl/compile/job.hpp"

#include "srtctl/base/expansion.hpp"
#include "srtctl/cluster/image_name.hpp"
#include "srtctl/compile/bare_nodes.hpp"
#include "srtctl/compile/lints/lints.hpp"
#include "srtctl/compile/mounts.hpp"
#include "srtctl/plan/host_paths.hpp"
#include "srtctl/plan/references.hpp"
#include "srtctl/yaml/write.hpp"

namespace srtctl::compile {
namespace {

TextMap job_environment(const recipe::Recipe& recipe) {
  TextMap environment;
  if (const std::string& wheel = recipe.dynamo.source.wheel; !wheel.empty()) {
    environment = {{"DYNAMO_VERSION", wheel},
                   {"DYNAMO_WHEEL_NAME", fmt::format("ai_dynamo-{}-py3-none-any.whl", wheel)}};
  }
  environment.update(recipe.environment);
  return environment;
}

ModelLocation locate_model(Job& job) {
  const recipe::Model& given = job.recipe.model;
  const std::string path = job.expand(given.path, job.recipe.at("model.path"));
  ModelLocation model{.is_remote = path.starts_with("hf:")};
  model.source = model.is_remote ? path.substr(3) : path_from(job.plan.site.root, expand_home(path, job.variables));
  model.basename = model.source.substr(model.source.rfind('/') + 1);
  model.path = model.is_remote ? model.source : job.path("/model");
  if (model.is_remote) return model;
  job.require_path(model.source, "the model",
                   "correct `model.path`, or give it an alias in the cluster file's `model_paths`");
  if (!given.stage_dir.empty()) {
    const std::string folder = job.expand(given.stage_dir, job.recipe.at("model.stage_dir"));
    model.staged = path_from(path_from(job.plan.site.root, folder), model.basename);
  }
  return model;
}

}  // namespace

Job::Job(const recipe::Recipe& read, Layout placed, const Settings& given, Diagnostics& findings, Diagnostics& doubts)
    : recipe(read), settings(given), diagnostics(findings), lints(doubts), layout(std::move(placed)) {
  const cluster::Cluster& cluster = settings.cluster;
  plan.job_id = plan::kJobIdReference;
  plan.site.root = root_of(cluster, settings.environment, settings.working_directory);
  const Path outputs = settings.output_root.empty()
                           ? output_root_of(cluster, settings.environment, settings.working_directory)
                           : settings.output_root;
  plan.job_directory = path_from(settings.working_directory.native(), outputs.native() + "/" + plan.job_id);
  for (int node = 0; node < layout.node_count; ++node) {
    plan.hosts.emplace_back(plan::host_reference(node)).het_group = layout.het_group(node);
  }

  environment = job_environment(recipe);
  plan.environment = {{"SRTCTL_SOURCE_DIR", plan.site.root}, {"SRTCTL_OUTPUT_DIR", plan.job_directory}};
  if (!cluster.git_http_version.empty()) plan.environment["SRTCTL_GIT_HTTP_VERSION"] = cluster.git_http_version;
  plan.environment.update(environment);
  variables = settings.environment;
  if (settings.purpose == Purpose::launch) variables["SLURM_JOB_ID"] = plan.job_id;
  variables.update(plan.environment);
  for (const auto& [name, value] : settings.carried_variables) plan.environment.set_default(name, value);
  workflow = inferencex::read_workflow(variables);

  model = locate_model(*this);
  image = use_image(recipe.model.container, recipe.at("model.container"));
  mounts = job_mounts(*this);
}

std::string Job::path(std::string container_path) const {
  return has_containers() ? std::move(container_path) : std::string(plan::kMountReference) + container_path;
}

std::string Job::script(std::string_view name) const { return path(runtime_file(name)); }

inferencex::ReadProjectFile Job::workspace_files() const {
  return [this](const std::string& name) -> std::optional<std::string> {
    if (workflow.workspace.empty() || !settings.read_host_file) return std::nullopt;
    return settings.read_host_file(path_from(path_from(plan.site.root, workflow.workspace), name));
  };
}

std::string Job::expand(std::string_view text, Span place) {
  Words unset;
  std::string expanded = expand_variables(text, variables, &unset);
  std::erase(unset, "SLURM_JOB_ID");
  for (const std::string& name : unset) {
    diagnostics
        .add(settings.purpose == Purpose::launch ? Severity::error : Severity::warning, place, "unset-variable",
             fmt::format("`{}` needs `${}`, which is not set", text, name))
        .help("export it before submitting, or set it in the recipe's `environment`");
  }
  return expanded;
}

std::string Job::use_image(const std::string& given, Span place) {
  if (!has_containers()) return "";
  std::string name = expand(given, place);
  if (cluster::is_registry_image(name)) lint_image_name(*this, name, place);
  if (!name.starts_with('/') && !name.starts_with("./")) return name;
  name = path_from(plan.site.root, name);
  require_path(name, "an image", "import it, or correct its name or its alias in the cluster file's `containers`");
  return name;
}

void Job::require_path(const std::string& host_path, std::string purpose, std::string help) {
  if (contains(host_path, plan.job_id) || find_by(plan.required_paths, host_path, &plan::RequiredPath::path)) return;
  const bool compute_only = is_compute_only(settings.cluster, variables, host_path);
  plan.required_paths.push_back({host_path, std::move(purpose), std::move(help), compute_only});
}

plan::Step Job::container_step(std::string name, plan::StepKind kind, std::string role, int node) const {
  return {.name = std::move(name),
          .kind = kind,
          .role = std::move(role),
          .nodes = {name_of(node)},
          .het_group = layout.het_group(node),
          .image = image,
          .mounts = mounts,
          .preamble = settings.cluster.default_bash_preamble,
          .env = environment};
}

Words Job::add_on_each(plan::Step step, const std::vector<int>& nodes) {
  std::map<std::optional<int>, Words> groups;
  for (const int node : nodes) groups[layout.het_group(node)].push_back(name_of(node));
  Words names;
  const std::string name = step.name;
  const std::string log = step.log;
  for (auto& [group, members] : groups) {
    if (groups.size() > 1) {
      step.index = *group;
      step.name = fmt::format("{}.g{}", name, *group);
      if (!contains(log, "%N")) step.log = replace_all(log, ".out", fmt::format(".g{}.out", *group));
    }
    step.het_group = group;
    step.ntasks = static_cast<int>(members.size());
    step.nodes = std::move(members);
    names.push_back(add(step).name);
  }
  return names;
}

std::string Job::add_file(const std::string& name, yaml::Node content) {
  if (settings.purpose != Purpose::check) {
    use_host_paths(*this, content);
    const Json& data = plan.files[name] = to_json(content);
    plan.file_texts[name] = name.ends_with(".json") ? dump_json(data, {.indent = 2}) + "\n" : yaml::write(content);
  }
  return path("/logs/" + name);
}

plan::Probe Job::tcp_probe(int node, int port) const { return {.address = address_of(node), .port = port}; }

plan::Probe Job::http_probe(int node, int port, std::string route) const {
  return {.kind = plan::ProbeKind::http, .address = address_of(node), .port = port, .path = std::move(route)};
}

std::string runtime_file(std::string_view name) { return fmt::format("{}/{}", plan::kRuntimeMount, name); }

}  // namespace srtctl::compile
