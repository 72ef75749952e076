#include "srtctl/base/parallel.hpp"
#include "srtctl/cli/output_file.hpp"
#include "srtctl/cli/recipe_input.hpp"
#include "srtctl/compile/migration.hpp"

namespace srtctl::cli {
namespace {

Result<> deliver_migration(const Arguments& arguments, const Path& file, const compile::Migration& migration) {
  if (arguments.has("--in-place")) return migration.changed ? replace_content(file, migration.text) : Result<>();
  if (arguments.has("--output")) {
    TRY(check_replaceable(arguments, arguments.text("--output"), migration.text));
    return write_file(arguments.text("--output"), migration.text, mode_of_copy(file));
  }
  if (!arguments.has("--json")) print(migration.text);
  return {};
}

void report_migration(const Arguments& arguments, const Path& file, const compile::Migration& migration) {
  const bool failed = migration.diagnostics.has_errors();
  if (arguments.has("--json")) {
    return print_json(Json::Object{{"file", file.native()},
                                   {"status", failed              ? "error"
                                              : migration.changed ? "migrated"
                                                                  : "unchanged"},
                                   {"differences", migration.differences},
                                   {"diagnostics", to_json(migration.diagnostics)}});
  }
  print_findings(migration.diagnostics);
  const std::string_view outcome = failed                          ? "not migrated"
                                   : !migration.changed            ? "already schema 2"
                                   : migration.differences.empty() ? "migrated; it launches the same"
                                                                   : "migrated; schema 2 launches it differently:";
  print(fmt::format("{}: {}\n", printable(file.native()), outcome), stderr);
  for (const std::string& line : migration.differences) print("  " + printable(line) + "\n", stderr);
}

Result<std::vector<RecipeName>> recipes_to_migrate(const Arguments& arguments) {
  std::vector<RecipeName> recipes = TRY(find_recipes(arguments.list("--file")));
  const bool in_place = arguments.has("--in-place");
  if (in_place && arguments.has("--output")) return fail("give --in-place or --output, not both").as_usage();
  if (recipes.size() > 1 && !in_place && (arguments.has("--output") || !arguments.has("--json"))) {
    return fail("{} files need --in-place", recipes.size()).help("--json alone says what would change").as_usage();
  }
  for (const RecipeName& recipe : recipes) {
    if (!recipe.selector.empty())
      return fail("a file is migrated whole, without `:{}`", printable(recipe.selector)).as_usage();
    if (in_place && recipe.file == "-") return fail("standard input cannot be rewritten in place").as_usage();
  }
  return recipes;
}

Result<int> run_migrate(const Arguments& arguments) {
  const std::vector<RecipeName> recipes = TRY(recipes_to_migrate(arguments));
  const compile::Settings settings = TRY(read_settings(arguments, TRY(load_cluster(arguments))));
  std::vector<compile::Migration> migrations(recipes.size());
  parallel_for(recipes.size(), [&](std::size_t i) {
    if (const auto source = read_recipe_source(recipes[i].file, migrations[i].diagnostics))
      migrations[i] = compile::migrate(*source, settings);
  });
  int status = kSuccess;
  for (std::size_t i = 0; i < recipes.size(); ++i) {
    Diagnostics& findings = migrations[i].diagnostics;
    const auto delivered =
        findings.has_errors() ? Result<>() : deliver_migration(arguments, recipes[i].file, migrations[i]);
    if (!delivered) findings.error({}, "unwritable-file", "{}", delivered.error().message).help(delivered.error().help);
    if (findings.has_errors()) status = kFailure;
    report_migration(arguments, recipes[i].file, migrations[i]);
  }
  return status;
}

const Registration kMigrateCommand{
    {.name = "migrate",
     .group = Group::recipes,
     .summary = "Rewrite recipes from schema 1 to schema 2",
     .details =
         "Comments and the order of keys are kept. Schema 1's defaults are written out where schema 2 has a key for "
         "them. srtctl compiles both versions, and lists any difference in what they launch.",
     .examples = {"srtctl migrate -f recipes/examples/schema-1.yaml"},
     .options = {required(repeated_option("-f,--file", "PATH", "A recipe, or a folder of them")),
                 {.names = "--in-place", .help = "Rewrite the files"},
                 kOutputFileOption,
                 {.names = "--json", .help = "Print a line of JSON about each file, in place of the recipe"},
                 kForceOption,
                 kClusterOption},
     .run = run_migrate}};

}  // namespace
}  // namespace srtctl::cli
