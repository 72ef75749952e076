#include "srtctl/cli/output_file.hpp"
#include "srtctl/cli/recipe_input.hpp"
#include "srtctl/recipe/variants.hpp"
#include "srtctl/yaml/write.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_resolve_override(const Arguments& arguments) {
  if (is_folder(arguments.text("--file"))) return fail("-f takes one file here, not a folder").as_usage();
  const RecipeName named = TRY(find_recipes({arguments.text("--file")})).front();
  const compile::Settings settings = TRY(read_settings(arguments, {}));
  Diagnostics diagnostics;
  const auto source = read_recipe_source(named.file, diagnostics);
  auto document = source ? yaml::parse(*source, diagnostics) : std::nullopt;
  if (document && !document->root.find("base")) return fail("{} has no `base`, and so no overrides", source->name);
  if (document) recipe::apply_edits(document->root, settings.edits, diagnostics);
  const auto choices =
      document ? recipe::select_variants(document->root, named.selector, diagnostics) : std::vector<recipe::Choice>{};
  print_findings(diagnostics);

  TextMap files;
  for (const recipe::Choice& choice : choices) {
    const std::string text = yaml::write(resolve_variant(document->root, choice));
    if (arguments.has("--stdout") || named.file == "-") {
      print(choices.size() > 1 ? fmt::format("# --- {} ---\n{}", printable(choice.suffix()), text) : text);
      continue;
    }
    const Path file = named.file.parent_path() / fmt::format("{}_{}.yaml", named.file.stem(), choice.suffix());
    TRY(check_replaceable(arguments, file, text));
    files[file.native()] = with_digest_line(text);
  }
  for (const auto& [file, text] : files) {
    TRY(write_file(file, text, mode_of_copy(named.file)));
    print(file + "\n");
  }
  return choices.empty() ? kFailure : kSuccess;
}

const Registration kResolveOverrideCommand{
    {.name = "resolve-override",
     .group = Group::recipes,
     .summary = "Write each variant of a file as a recipe of its own",
     .details = "The new files are written beside the recipe, as <stem>_<variant>.yaml. Files from an earlier call are "
                "replaced, unless somebody has edited them.",
     .examples = {"srtctl resolve-override -f recipes/examples/overrides.yaml:override_eager --stdout"},
     .options = joined(
         {{{.names = "-f,--file", .value = "RECIPE", .help = "FILE or FILE:SELECTOR", .required = true},
           {.names = "--stdout",
            .help = "Print the variants, and write no file. If there are several, each starts with `# --- NAME ---`"},
           kForceOption},
          edit_options()}),
     .run = run_resolve_override}};

}  // namespace
}  // namespace srtctl::cli
