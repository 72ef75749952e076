#include "srtctl/cli/recipe_input.hpp"

namespace srtctl::cli {
namespace {

struct Validation {
  Diagnostics findings;
  std::size_t files = 0;
  std::size_t variants = 0;
  std::size_t skipped = 0;  // The combinations of a grid that cannot run.

  std::size_t fragments = 0;

  void add(const compile::Compilation& file) {
    Diagnostics found = file.findings();
    ++files;
    if (file.is_fragment) ++fragments;
    variants += file.variants.size();
    if (!found.has_errors()) {
      skipped += std::ranges::count_if(
          file.variants, [](const compile::Variant& variant) { return variant.diagnostics.has_errors(); });
    }
    std::ranges::move(found.items(), std::back_inserter(findings.items()));
  }

  std::string summary() const {
    const std::string note =
        fmt::format("Only the keys and types of {} were checked; `srtctl matrix apply --dry-run` checks the rest.\n",
                    count_of(fragments, "fragment"));
    return fmt::format("{}{}, {}{}: {}, {}\n", fragments > 0 ? note : "", count_of(files, "file"),
                       count_of(variants, "variant"), skipped > 0 ? fmt::format(" ({} skipped)", skipped) : "",
                       count_of(findings.count(Severity::error), "error"),
                       count_of(findings.count(Severity::warning), "warning"));
  }
};

Result<int> run_validate(const Arguments& arguments) {
  const std::vector<RecipeName> recipes = TRY(find_recipes(arguments.list("PATH")));
  Validation validation;
  compile::Settings settings = TRY(read_settings(arguments, read_named_cluster(arguments, validation.findings)));
  settings.purpose = compile::Purpose::check;
  for (const compile::Compilation& file : compile_all(recipes, settings)) validation.add(file);

  const Diagnostics& findings = validation.findings;
  const bool passed = arguments.has("--strict") ? findings.items().empty() : !findings.has_errors();
  const std::string format = arguments.has("--json") ? "json" : arguments.text("--format");
  if (format == "json") {
    print_json(Json::Object{{"valid", passed},
                            {"files", validation.files},
                            {"variants", validation.variants},
                            {"skipped", validation.skipped},
                            {"fragments", validation.fragments},
                            {"errors", findings.count(Severity::error)},
                            {"warnings", findings.count(Severity::warning)},
                            {"diagnostics", to_json(findings)}});
  } else {
    print((format == "github" ? render_github(findings) : render_text(findings, uses_colour(stdout))) +
          validation.summary());
  }
  return passed ? kSuccess : kFailure;
}

const Registration kValidateCommand{
    {.name = "validate",
     .group = Group::recipes,
     .summary = "Check recipes for mistakes, without a cluster",
     .details =
         "Every variant is compiled and linted. No cluster file, network or GPU is needed. A comment `# srtctl: "
         "allow NAME` silences a finding on the same line or on the next line. At the top of a file, the comment "
         "applies to the whole file.",
     .examples = {"srtctl validate recipes/examples", "srtctl validate --strict --format github recipes/examples"},
     .options =
         joined({{required(many_option("PATH", "", "A recipe, FILE:SELECTOR, a folder of recipes, or -")),
                  {.names = "-f,--file", .help = "Has no effect. It lets you write -f PATH, as for other commands"},
                  {.names = "--strict", .help = "Fail on warnings too"},
                  choice_option("--format", "FORMAT", "How to print findings", "text json github", "text"),
                  kJsonOption,
                  kClusterOption},
                 edit_options()}),
     .run = run_validate}};

}  // namespace
}  // namespace srtctl::cli
