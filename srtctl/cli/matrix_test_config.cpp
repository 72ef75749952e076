#include "srtctl/cli/matrix_input.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_test_config(const Arguments& arguments) {
  const matrix::Selection selection = TRY(read_selection(arguments));
  const matrix::Matrix matrix = TRY(open_matrix(arguments));
  const matrix::Entries entries = TRY(entries_named(matrix, arguments.list("--config-keys"), matrix::Wildcards::shell));
  print_rows(arguments, TRY(select_rows(arguments, matrix, entries, selection)));
  return kSuccess;
}

const Registration kTestConfigCommand{
    {.name = "matrix test-config",
     .group = Group::matrix,
     .summary = "Print the rows of some config keys",
     .examples = {"srtctl matrix test-config --config-files recipes/matrix/master.yaml --config-keys 'qwen3-*'"},
     .options = listing_options(
         {required(many_option("--config-keys", "KEY", "Config keys, or shell patterns for them")), kConcurrencyOption,
          many_option("--exp-names", "NAME", "Keep only the rows with these names. Each name must match one row")}),
     .run = run_test_config}};

}  // namespace
}  // namespace srtctl::cli
