#pragma once

#include "srtctl/compile/compile.hpp"
#include "srtctl/compile/layout.hpp"
#include "srtctl/compile/ports.hpp"
#include "srtctl/inferencex/project_files.hpp"
#include "srtctl/inferencex/workflow.hpp"

namespace srtctl::compile {

struct ModelLocation {
  std::string source;  // A folder on the host, or a Hugging Face id.
  bool is_remote = false;
  std::string basename;
  std::string path;    // What steps are given: the job's path for `/model`, or the Hugging Face id.
  std::string staged;  // The copy on each worker node, if there is one.

  const std::string& for_workers() const { return staged.empty() ? path : staged; }
};

/// One variant while it is compiled: what has been worked out, and the plan so far.
struct Job {
  Job(const recipe::Recipe& read, Layout placed, const Settings& given, Diagnostics& findings, Diagnostics& doubts);

  const recipe::Recipe& recipe;
  const Settings& settings;
  Diagnostics& diagnostics;  // An error here means that the plan is incomplete.
  Diagnostics& lints;        // The recipe can silence these findings, even the errors.
  Layout layout;
  plan::Plan plan;

  TextMap environment;  // The recipe's variables, and those that `dynamo` adds.
  TextMap variables;    // The values for `$NAME`. The job's variables override the submitter's.
  inferencex::Workflow workflow;
  ModelLocation model;
  std::string served_model;
  std::string image;
  std::vector<plan::Mount> mounts;
  int api_node = 0;
  Words prerequisites;  // The steps that workers wait for.

  const std::string& name_of(int node) const { return plan.hosts[node].name; }
  const std::string& address_of(int node) const { return plan.hosts[node].address; }
  std::string endpoint(int node, int port) const { return fmt::format("{}:{}", address_of(node), port); }
  std::string logs() const { return plan.job_directory + "/logs"; }
  const std::string& setup_script() const {
    return settings.setup_script.empty() ? recipe.setup_script : settings.setup_script;
  }

  bool has_containers() const { return settings.cluster.runtime() != plan::ContainerRuntime::none; }
  /// The path by which steps reach a file in one of the job's mounts. Without containers this is a reference, which
  /// becomes the host's path once the steps' mounts are known.
  std::string path(std::string container_path) const;
  /// Like path(), for a script from `launchers/container/`.
  std::string script(std::string_view name) const;

  /// Reads the files of the workflow's workspace.
  inferencex::ReadProjectFile workspace_files() const;

  /// Reports an error at a key of the recipe.
  template <class... Args>
  Diagnostic& error(std::string_view dotted_path, std::string_view name, fmt::format_string<Args...> format,
                    Args&&... args) const {
    return diagnostics.error(recipe.at(dotted_path), name, format, std::forward<Args>(args)...);
  }

  /// Expands the variables in `text`. A variable that is not set is reported at `place`.
  std::string expand(std::string_view text, Span place);
  /// Returns the image's name as pyxis wants it, or an empty text without containers. An image file is also noted as a
  /// required path.
  std::string use_image(const std::string& given, Span place);
  /// Gives `step` the image that the recipe's key at `path` names, if `given` is not empty.
  void override_image(plan::Step& step, const std::string& given, std::string_view path) {
    if (!given.empty()) step.image = use_image(given, recipe.at(path));
  }
  void require_path(const std::string& host_path, std::string purpose, std::string help);

  /// A step of one task in the job's image, with its mounts, preamble and environment.
  plan::Step container_step(std::string name, plan::StepKind kind, std::string role, int node) const;
  /// Adds `step` with one task on each of `nodes`, and returns the new steps' names. The step is split in two if the
  /// nodes lie in two heterogeneous groups.
  Words add_on_each(plan::Step step, const std::vector<int>& nodes);
  plan::Step& add(plan::Step step) { return plan.steps.emplace_back(std::move(step)); }
  /// Adds a file below the logs, as JSON or YAML according to its `name`. Returns the file's path(). With
  /// `Purpose::check` the plan is thrown away, so the file is not made.
  std::string add_file(const std::string& name, yaml::Node content);

  plan::Probe tcp_probe(int node, int port) const;
  plan::Probe http_probe(int node, int port, std::string route = "/health") const;
};

/// The path in a container of a script from `launchers/container/`.
std::string runtime_file(std::string_view name);

}  // namespace srtctl::compile
