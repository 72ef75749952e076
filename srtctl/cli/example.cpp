#include "srtctl/base/embedded.hpp"
#include "srtctl/cli/command.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_example(const Arguments& arguments) {
  const std::string wanted = arguments.text("NAME");
  Words names;
  for (const EmbeddedFile& file : embedded_files()) {
    if (!file.path.starts_with("recipes/") || !file.path.ends_with(".yaml")) continue;
    names.push_back(Path(file.path).stem());
    if (names.back() != wanted || arguments.has("--list")) continue;
    print(file.content);
    return kSuccess;
  }
  if (!arguments.has("--list"))
    return fail("there is no example `{}`", printable(wanted)).help("choose from " + join(names, ", "));
  print(join(names, "\n") + "\n");
  return kSuccess;
}

const Registration kExampleCommand{
    {.name = "example",
     .group = Group::recipes,
     .summary = "Print one of the example recipes",
     .examples = {"srtctl example | srtctl run -f - --simulate", "srtctl example --list"},
     .options = {{.names = "NAME", .help = "The example to print", .fallback = "quickstart"},
                 {.names = "--list", .help = "List the examples"}},
     .run = run_example}};

}  // namespace
}  // namespace srtctl::cli
