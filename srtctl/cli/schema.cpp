#include "srtctl/recipe/schema.hpp"

#include "srtctl/cli/output_file.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_schema(const Arguments& arguments) {
  const std::string text =
      arguments.has("--markdown")
          ? recipe::reference_page()
          : dump_json(arguments.has("--cluster") ? recipe::cluster_schema() : recipe::recipe_schema(), {.indent = 2}) +
                "\n";
  if (arguments.has("--output")) {
    // An earlier schema or reference page starts with the same text as this one, and may be replaced without `--force`.
    constexpr std::size_t kOpening = 40;
    const Path file = arguments.text("--output");
    if (!text.starts_with(read_part(file, 0, kOpening))) TRY(check_replaceable(arguments, file, text));
    TRY(write_file(file, text));
  } else {
    print(text);
  }
  return kSuccess;
}

const Registration kSchemaCommand{
    {.name = "schema",
     .group = Group::recipes,
     .summary = "Print the JSON Schema of a recipe or of the cluster file",
     .details =
         "An editor can use the schema to complete and check keys. `validate` checks far more than the schema does.",
     .examples = {"srtctl schema --cluster"},
     .options = {{.names = "--cluster", .help = "Print the schema of the cluster file"},
                 {.names = "--markdown", .help = "Print the manual's reference page for both files"},
                 kOutputFileOption,
                 kForceOption},
     .run = run_schema}};

}  // namespace
}  // namespace srtctl::cli
