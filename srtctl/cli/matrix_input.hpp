#pragma once

// What the commands that read master configs share.

#include "srtctl/ci/sides.hpp"
#include "srtctl/cli/command.hpp"
#include "srtctl/matrix/expand.hpp"

namespace srtctl::cli {

constexpr Option kRecipeRootOption =
    repeated_option("--recipe-root", "DIR", "A further folder in which a row's recipe path is tried");
constexpr Option kConcurrencyOption{.names = "--conc",
                                    .value = "N",
                                    .help = "Keep these concurrencies",
                                    .arity = Arity::many,
                                    .type = ValueType::integer};
constexpr Option kTrimOption{
    .names = "--trim-conc",
    .help = "Keep only the lowest concurrency of each group of rows with the same server settings"};

/// Prints the findings on standard error, and fails with `summary` if one is an error.
Result<> stop_on_errors(Diagnostics findings, std::string_view summary);

/// Opens the project in the current directory, and adds the folders of `--recipe-root`.
Result<matrix::Project> open_project(const Arguments& arguments);
/// Reads the files that `--config-files` and `--runner-config` name, or else the project's files.
Result<matrix::Matrix> open_matrix(const Arguments& arguments);
/// Opens the two sides of a change: `commit` and the work tree.
Result<ci::Sides> open_sides(const Arguments& arguments, const std::string& commit);

/// The files, the filters of rows and the choice of evals, followed by a command's own options.
std::vector<Option> row_options(const std::vector<Option>& own);
/// The same for a command that only prints rows. It requires `--config-files`, and has `--table`.
std::vector<Option> listing_options(const std::vector<Option>& own);
/// Reads the options that select rows. It opens no file, so bad usage is reported first.
Result<matrix::Selection> read_selection(const Arguments& arguments);
/// The rows of `entries`, with evals chosen and concurrencies trimmed as the options say.
Result<matrix::Rows> select_rows(const Arguments& arguments, const matrix::Matrix& matrix,
                                 const matrix::Entries& entries, const matrix::Selection& selection);

constexpr Option kTableOption{.names = "--table", .help = "Print a table with GPU counts, not JSON"};
void print_rows(const Arguments& arguments, const matrix::Rows& rows);

}  // namespace srtctl::cli
