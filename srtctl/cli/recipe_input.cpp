#include "srtctl/cli/recipe_input.hpp"

#include "srtctl/base/environment.hpp"
#include "srtctl/base/parallel.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::cli {
namespace {

void collect_recipe_files(const Path& folder, std::vector<RecipeName>& recipes) {
  // A job directory holds a copy of its recipe. Taking that copy for a recipe would run it again in every sweep.
  const record::JobDirectory job{folder};
  const bool holds_a_job = path_exists(job.batch_script());
  for (const Path& entry : list_folder(folder)) {
    if (holds_a_job && (job.is_recipe_copy(entry) || entry == job.logs() || entry == job.runtime())) continue;
    const Path name = entry.filename();
    if (name.native().starts_with('.') || name == "srtslurm.yaml") continue;
    std::error_code ignored;
    if (std::filesystem::is_directory(std::filesystem::symlink_status(entry, ignored))) {
      collect_recipe_files(entry, recipes);
    } else if (name.extension() == ".yaml" || name.extension() == ".yml") {
      recipes.push_back({entry});
    }
  }
}

compile::Compilation compile_named(const RecipeName& recipe, const compile::Settings& settings,
                                   const compile::PlanTaker& take) {
  compile::Compilation unread{.file = recipe.file};
  auto source = read_recipe_source(recipe.file, unread.diagnostics);
  return source ? compile::compile(*std::move(source), recipe.selector, settings, take) : unread;
}

/// The last `-f` must win, because InferenceX's scripts give a file and then one of its variants.
void warn_of_dropped_files(const Words& given) {
  for (const std::string& file : given) {
    if (split_selector(file).file != split_selector(given.back()).file)
      print_warning("only the last -f counts, so {} is left out; -f also takes a folder", file);
  }
}

}  // namespace

RecipeName split_selector(const std::string& argument) {
  const std::size_t colon = argument.rfind(':');
  if (colon == std::string::npos || path_exists(argument)) return {argument};
  return {argument.substr(0, colon), argument.substr(colon + 1)};
}

std::vector<Option> edit_options() {
  return {repeated_option("--set", "KEY=VALUE", "Set a key of the recipe; the value is YAML"),
          repeated_option("--unset", "KEY", "Remove a key, after all --set")};
}

std::vector<Option> recipe_options(const std::vector<Option>& own, const Option& file) {
  return joined(
      {{file, kOutputOption, kClusterOption},
       edit_options(),
       {{.names = "--setup-script", .value = "NAME", .help = "Replace the recipe's setup_script"},
        {.names = "--serve-only", .help = "Skip the benchmark, and serve until stopped"}},
       own,
       {{.names = "--sweep", .help = "Has no effect. A recipe's `sweep` block is always expanded"}, kYesOption}});
}

cluster::Cluster read_named_cluster(const Arguments& arguments, Diagnostics& diagnostics) {
  const auto file = arguments.has("--cluster") ? Path(arguments.text("--cluster"))
                                               : cluster::find_cluster_file(current_environment(), absolute_path("."));
  cluster::Cluster cluster = file ? cluster::read_cluster_file(*file, diagnostics) : cluster::Cluster{};
  diagnostics.sort();
  return cluster;
}

Result<cluster::Cluster> load_cluster(const Arguments& arguments) {
  Diagnostics diagnostics;
  cluster::Cluster cluster = read_named_cluster(arguments, diagnostics);
  print_findings(diagnostics);
  if (diagnostics.has_errors()) return fail("the cluster file {} cannot be used", cluster.file);
  return cluster;
}

Result<compile::Settings> read_settings(const Arguments& arguments, cluster::Cluster cluster) {
  compile::Settings settings{.cluster = std::move(cluster),
                             .environment = current_environment(),
                             .working_directory = absolute_path("."),
                             .output_root = arguments.text("--output"),
                             .setup_script = arguments.text("--setup-script"),
                             .serve_only = arguments.has("--serve-only")};
  settings.read_host_file = [](const std::string& path) {
    const auto text = read_file(path, kMebibyte);
    return text ? std::optional(*text) : std::nullopt;
  };
  for (const std::string& argument : arguments.list("--set"))
    settings.edits.push_back(TRY(recipe::parse_set(argument)));
  for (const std::string& argument : arguments.list("--unset"))
    settings.edits.push_back(TRY(recipe::parse_unset(argument)));
  return settings;
}

Result<std::vector<RecipeName>> find_recipes(const Words& arguments) {
  std::vector<RecipeName> recipes;
  for (const std::string& argument : arguments) {
    const RecipeName named = split_selector(argument);
    if (!is_folder(named.file)) {
      recipes.push_back(named);
      continue;
    }
    if (!named.selector.empty()) print_warning("a folder takes no selector; `{}` is ignored", named.selector);
    const std::size_t earlier = recipes.size();
    collect_recipe_files(named.file, recipes);
    if (recipes.size() == earlier) return fail("there is no .yaml or .yml file in {}", named.file);
  }
  return recipes;
}

std::optional<Source> read_recipe_source(const Path& file, Diagnostics& diagnostics) {
  auto source = yaml::read_source(file == "-" ? "/dev/stdin" : file, diagnostics);
  if (source && file == "-") source->name = "<stdin>";
  return source;
}

std::vector<compile::Compilation> compile_all(const std::vector<RecipeName>& recipes, const compile::Settings& settings,
                                              const compile::PlanTaker& take) {
  std::vector<compile::Compilation> files(recipes.size());
  parallel_for(recipes.size(), [&](std::size_t i) { files[i] = compile_named(recipes[i], settings, take); });
  return files;
}

Result<CompiledRecipes> compile_recipes(const Arguments& arguments, const RecipeUse& use) {
  CompiledRecipes compiled{.settings = TRY(read_settings(arguments, TRY(load_cluster(arguments))))};
  compile::Settings& settings = compiled.settings;
  if (use.launching && !use.simulated) settings.purpose = compile::Purpose::launch;
  if (use.is_local && !use.simulated) settings.cluster.container_runtime = name_of(plan::ContainerRuntime::none);
  settings.keep_yaml = use.launching;
  warn_of_dropped_files(arguments.list("--file"));
  compiled.files = compile_all(TRY(find_recipes({arguments.text("--file")})), settings, use.take_plan);
  std::string first_error;
  for (const compile::Compilation& file : compiled.files) {
    const Diagnostics findings = file.findings();
    print_findings(findings);
    if (findings.has_errors() && !std::exchange(compiled.has_errors, true)) {
      first_error = fmt::format("{}: {}", file.file, findings.first_error()->message);
    }
  }
  if (use.launching && compiled.has_errors) return fail("nothing was started: {}", first_error);
  return compiled;
}

void print_findings(const Diagnostics& diagnostics) { print(render_text(diagnostics, uses_colour(stderr)), stderr); }

}  // namespace srtctl::cli
