#pragma once

// compile/ turns a recipe into one plan for each of its variants. It places the workers on nodes and GPUs, chooses the
// ports, builds each engine's command line and runs the lints. All knowledge of engines and frontends is here. Nothing
// here reads a clock, the network, the environment or the disk, so `validate` and `ci` need no cluster, and `dry-run`
// shows the plan that `apply` would run.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "srtctl/cluster/cluster.hpp"
#include "srtctl/plan/plan.hpp"
#include "srtctl/recipe/edits.hpp"
#include "srtctl/yaml/parse.hpp"

namespace srtctl::compile {

enum class Purpose {
  check,    // Only the findings are wanted, so the variants keep no plans.
  inspect,  // The plans are to be looked at, or simulated.
  launch,   // The plans will run from this environment, so a path with an unset variable is an error.
};

/// Everything beside the recipe that decides a plan.
struct Settings {
  cluster::Cluster cluster;
  TextMap environment;
  /// Variables that the job gets even if it is submitted from another environment. A matrix row's variables are an
  /// example.
  TextMap carried_variables;
  Words underlying_configs;       // Folders that supply the files of `/configs` that the root folder's `configs` lacks.
  std::string container_workdir;  // The containers' working directory, unless their `srun_options` name one.
  Path working_directory = "/";
  Path output_root;  // If empty, the cluster's output folder.
  std::vector<recipe::Edit> edits;
  std::string setup_script;  // Replaces the recipe's setup script.
  bool serve_only = false;
  Purpose purpose = Purpose::inspect;
  bool keep_yaml = false;  // Fill `source_yaml` and `resolved_yaml`.
  /// Returns the text of a file on the host, such as a counter file or a script of the workspace. The function may be
  /// unset.
  std::function<std::optional<std::string>(const std::string& path)> read_host_file;
};

struct Variant {
  std::string label;   // "", "base", "override_x", "zip_override_x[2]" or "sweep[5]".
  std::string suffix;  // For file names: "", "base", "x", "x_2" or "sweep_5".
  bool grid_point = false;
  std::optional<plan::Plan> plan;  // Absent if `diagnostics` has an error.
  Diagnostics diagnostics;
  std::string resolved_yaml;  // This variant as a recipe of its own: `config_<suffix>.yaml`.
};

struct Compilation {
  std::string file;
  Diagnostics diagnostics;        // Findings about the file as a whole. If one is an error, there are no variants.
  std::vector<Variant> variants;  // In the order in which they run.
  bool is_fragment = false;       // The recipe leaves its model and its image to a matrix row.
  std::string source_yaml;        // The file after the edits: `config.yaml`.

  /// Returns the findings of the file and of its variants, each once and sorted by position. If some combinations of a
  /// grid can run, the errors of the others become warnings that they are skipped.
  Diagnostics findings() const;
};

/// Called with each variant that has a plan, on any thread. It may move the plan away. Of the file, it may read all but
/// the other variants.
using PlanTaker = std::function<void(const Compilation& file, Variant&)>;

/// `selector` is what follows the colon in `FILE:SELECTOR`, or empty. If `take` is set, each plan goes to it as soon as
/// it is made, and the result keeps neither the plan nor its YAML. That saves memory if there are thousands of
/// variants.
Compilation compile(Source source, std::string_view selector, const Settings& settings, const PlanTaker& take = {});

/// Compiles a tree that is already parsed. The tree may have been changed, and may hold nodes of other documents.
Compilation compile(yaml::Document document, std::string_view selector, const Settings& settings);

}  // namespace srtctl::compile
