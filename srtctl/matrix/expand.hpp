#pragma once

#include "srtctl/matrix/matrix.hpp"
#include "srtctl/matrix/row.hpp"

namespace srtctl::matrix {

/// Says which rows of an entry are wanted. An empty list means that all are wanted.
struct Selection {
  Words scenarios;
  Words lengths;  // "1k1k", "8k1k".
  bool single_node = true;
  bool multi_node = true;
  std::string runner_filter;      // Gives a row for each of the label's machines whose name contains it.
  bool label_is_a_runner = true;  // The filter may match the label itself, and repeated names count once.
  Concurrencies only_concurrencies;
  std::int64_t step = 2;
  std::optional<std::int64_t> min_conc;
  std::optional<std::int64_t> max_conc;
  std::optional<std::int64_t> max_tp;
  std::optional<std::int64_t> max_ep;
  bool checks_recipes = true;  // A row whose `srt-recipe` or its variant does not exist is an error.
};

/// Expands `entries` into rows, with no eval marked. An item that cannot be expanded is reported.
Rows expand(const Matrix& matrix, const Entries& entries, const Selection& selection, Diagnostics& diagnostics);

}  // namespace srtctl::matrix
