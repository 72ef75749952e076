#pragma once

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::changelog {

struct Entry {
  Words config_keys;
  Words description;
  std::string pr_link;
  Words scenarios;  // An empty list means both scenarios.
  bool evals_only = false;
  bool all_evals = false;
  bool no_evals = false;
  bool append_only = false;
  std::optional<std::int64_t> eval_min_prefill_ep;
  Span place;

  bool selects(std::string_view scenario) const { return scenarios.empty() || has(scenarios, scenario); }
};

/// Whether `node` is a valid entry.
bool check_entry(const yaml::Node& node, Diagnostics& diagnostics);
/// Reads an entry that check_entry() has accepted.
Entry read_entry(const yaml::Node& node);

/// Formats the entry for the changelog, with a final newline.
std::string format_entry(const Entry& entry);
/// Returns the entry as `changelog plan` prints it.
Json to_json(const Entry& entry, bool is_later_format);

}  // namespace srtctl::changelog
