#pragma once

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::changelog {

struct Entry {
  Words config_keys;
  Words description;
  std::string pr_link;
  Words scenarios;  // Empty: both.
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
/// Of one that is.
Entry read_entry(const yaml::Node& node);

/// As the file would have it, with a final newline.
std::string format_entry(const Entry& entry);
/// As `changelog plan` prints it.
Json to_json(const Entry& entry, bool is_later_format);

}  // namespace srtctl::changelog
