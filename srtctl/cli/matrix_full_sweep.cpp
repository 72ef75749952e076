#include "srtctl/cli/matrix_input.hpp"

namespace srtctl::cli {
namespace {

bool passes_sweep_filters(const Arguments& arguments, const yaml::Node& entry) {
  for (const auto& [flag, field] :
       {std::pair{"--precision", "precision"}, {"--framework", "framework"}, {"--runner-type", "runner"}}) {
    if (arguments.has(flag) && !has(arguments.list(flag), entry[field].text)) return false;
  }
  const Words prefixes = arguments.list("--model-prefix");
  return prefixes.empty() ||
         std::ranges::any_of(prefixes, [&](const std::string& prefix) { return entry.key.starts_with(prefix); });
}

void warn_of_unknown_values(const Arguments& arguments, const matrix::Entries& entries) {
  for (const std::string field : {"precision", "framework"}) {
    for (const std::string& wanted : arguments.list("--" + field)) {
      Words known;
      for (const yaml::Node* entry : entries) add_once(known, (*entry)[field].text);
      if (!has(known, wanted))
        print_warning("no entry has the {} `{}`; there are {}", field, wanted, join(known, ", "));
    }
  }
}

Result<int> run_full_sweep(const Arguments& arguments) {
  matrix::Selection selection = TRY(read_selection(arguments));
  selection.label_is_a_runner = false;
  const matrix::Matrix matrix = TRY(open_matrix(arguments));
  for (const std::string& label : arguments.list("--runner-type")) {
    if (!matrix.runners.is_label(label)) {
      return fail("--runner-type: `{}` is not a label in the runner file", printable(label))
          .help("choose from " + join(matrix.runners.labels(), ", "));
    }
  }
  warn_of_unknown_values(arguments, matrix.entries);
  matrix::Entries entries = matrix.entries;
  std::erase_if(entries, [&](const yaml::Node* entry) { return !passes_sweep_filters(arguments, *entry); });
  print_rows(arguments, TRY(select_rows(arguments, matrix, entries, selection)));
  return kSuccess;
}

const Registration kFullSweepCommand{
    {.name = "matrix full-sweep",
     .group = Group::matrix,
     .summary = "Print the rows of all config keys that pass the filters",
     .examples = {"srtctl matrix full-sweep --config-files recipes/matrix/master.yaml --table"},
     .options =
         listing_options({many_option("--model-prefix", "TEXT", "Keep the config keys that start with TEXT"),
                          many_option("--precision", "NAME", "Keep these precisions"),
                          many_option("--framework", "NAME", "Keep these frameworks"),
                          many_option("--runner-type", "LABEL", "Keep these runners"),
                          {.names = "--single-node", .help = "Keep single-node entries"},
                          {.names = "--multi-node", .help = "Keep multi-node entries"},
                          integer_option("--step-size", "The factor between a range's concurrencies [default: 2]"),
                          integer_option("--min-conc", "The lowest concurrency"),
                          integer_option("--max-conc", "The highest concurrency"),
                          integer_option("--max-tp", "Skip fixed-length single-node items whose tp is above N"),
                          integer_option("--max-ep", "Lower the ep of fixed-length single-node items to at most N")}),
     .run = run_full_sweep}};

}  // namespace
}  // namespace srtctl::cli
