#include "srtctl/matrix/evals.hpp"

#include <map>
#include <set>

#include "srtctl/base/parallel.hpp"

namespace srtctl::matrix {
namespace {

constexpr std::int64_t kLowestEligible = 16;
constexpr std::array<std::string_view, 4> kMarkKeys = {"eval-framework", "eval-suite", "eval-conc", "eval-all-concs"};

struct Suite {
  std::string_view model_prefix;
  std::string_view framework = "lm-eval";
  std::string_view name;
};
constexpr std::array<Suite, 2> kVendorSuites = {
    {{"kimik3", "kimi-vendor", "kimi_tool_call_schema_full"}, {"minimaxm3", "minimax-vendor", "minimax_m3_full"}}};

struct Candidate {
  Row row;
  Suite suite;
  bool is_twin = false;  // A copy of a vendor suite's row, which runs only the ordinary eval.
  bool is_marked = false;
  bool is_folded = false;
  bool at_all_values = false;
  std::optional<std::int64_t> at_value;

  std::int64_t highest() const { return std::ranges::max(row.concurrencies()); }
  void mark() {
    is_marked = true;
    if (row.is_multinode()) at_value = highest();
  }
};
using Group = std::vector<Candidate*>;

std::string shape_of(const Row& row) {
  return row.identity_without(
      {"conc", "exp-name", "run-eval", "eval-only", "eval-conc", "eval-all-concs", "eval-framework", "eval-suite"});
}

std::string deployment_of(const Row& row) { return row.identity_by({"model", "runner", "framework", "precision"}); }

template <class Identify>
std::vector<Group> split_group(const Group& all, const Identify& identify) {
  Words identities(all.size());
  parallel_for(all.size(), [&](std::size_t i) { identities[i] = identify(all[i]->row); });
  std::map<std::string_view, Group> by_identity;
  for (std::size_t i = 0; i < all.size(); ++i) by_identity[identities[i]].push_back(all[i]);
  std::vector<Group> groups;
  for (auto& [identity, group] : by_identity) groups.push_back(std::move(group));
  return groups;
}

void mark_highest(const Group& group, std::int64_t at_least) {
  Candidate* top = std::ranges::max(group, {}, &Candidate::highest);
  if (top->highest() >= at_least) top->mark();
}

void mark_highest_and_middle(const Group& group) {
  std::set<std::int64_t> values;
  for (const Candidate* candidate : group) {
    if (candidate->highest() >= kLowestEligible) values.insert(candidate->highest());
  }
  if (values.empty()) return;
  const std::int64_t middle = *std::next(values.begin(), std::ssize(values) / 2);
  for (Candidate* candidate : group) {
    if (candidate->highest() == middle || candidate->highest() == *values.rbegin()) candidate->mark();
  }
}

void fold_into_first(const Group& group) {
  std::set<std::int64_t> values;
  for (Candidate* candidate : group) {
    for (const std::int64_t value : candidate->row.concurrencies()) values.insert(value);
    candidate->is_folded = candidate != group.front();
  }
  Candidate& first = *group.front();
  first.row.set_concurrencies({values.begin(), values.end()});
  first.mark();
  first.at_all_values = !first.row.is_agentic();
}

void mark_single_node(const Group& rows, bool is_agentic, Evals evals, bool is_later_format) {
  if (evals == Evals::all) return (void)std::ranges::for_each(rows, &Candidate::mark);
  const auto identify = [&](const Row& row) {
    if (!is_agentic) return deployment_of(row) + row.identity_by({"spec-decoding", "dp-attn"});
    return deployment_of(row) + (is_later_format ? row.identity_by({"spec-decoding", "dp-attn", "image"}) : "");
  };
  for (const Group& group : split_group(rows, identify))
    is_agentic ? mark_highest(group, 0) : mark_highest_and_middle(group);
}

void mark_multi_node(const Group& rows, bool is_agentic, Evals evals, bool is_later_format) {
  for (const Group& group : split_group(rows, shape_of))
    evals == Evals::all ? fold_into_first(group) : mark_highest(group, kLowestEligible);
  if (!is_agentic || !is_later_format) return;
  for (const Group& group : split_group(rows, deployment_of)) {
    if (std::ranges::none_of(group, &Candidate::is_marked)) mark_highest(group, 0);
  }
}

std::vector<Candidate> candidates_of(Rows rows, bool is_later_format) {
  std::vector<Candidate> candidates;
  candidates.reserve(rows.size());
  for (Row& row : rows) {
    const Suite* suite = find_by(kVendorSuites, row["model-prefix"].text(), &Suite::model_prefix);
    const bool has_suite = is_later_format && row.is_agentic() && suite;
    if (has_suite) candidates.emplace_back(Candidate{.row = row, .suite = *suite}).mark();
    candidates.push_back({.row = std::move(row), .is_twin = has_suite});
  }
  return candidates;
}

Row with_marks(Candidate candidate, bool is_eval_only, bool is_later_format) {
  Json::Object& fields = candidate.row.fields.edit_members();
  fields["run-eval"] = candidate.is_marked;
  if (candidate.is_marked && is_later_format) {
    fields["eval-framework"] = candidate.suite.framework;
    fields["eval-suite"] = candidate.suite.name;
  }
  if (candidate.at_all_values) {
    fields["eval-all-concs"] = true;
  } else if (candidate.at_value) {
    fields["eval-conc"] = *candidate.at_value;
  }
  if (is_eval_only) {
    fields["eval-only"] = true;
    fields.erase("require-power");
  }
  return std::move(candidate.row);
}

std::string eval_identity(const Row& row) {
  std::string identity = deployment_of(row) + row.identity_by({"model-prefix", "spec-decoding", "disagg",
                                                               "eval-framework", "eval-suite", "isl", "osl"});
  for (const Json* worker : {&row.fields, &row["prefill"], &row["decode"]}) {
    for (const std::string_view size : {"tp", "ep", "dp-attn", "num-worker"})
      identity += plain_text((*worker)[size]) + ",";
  }
  return identity;
}

}  // namespace

Rows select_evals(Rows rows, Evals evals, bool is_later_format) {
  if (evals == Evals::none) return rows;
  std::vector<Candidate> candidates = candidates_of(std::move(rows), is_later_format);
  std::map<std::pair<bool, bool>, Group> kinds;
  for (Candidate& candidate : candidates) {
    const Row& row = candidate.row;
    const bool can_have_one = row.is_agentic() ? is_later_format || evals != Evals::marked : row.workload() == "8k1k";
    if (can_have_one && !candidate.is_marked) kinds[{row.is_multinode(), row.is_agentic()}].push_back(&candidate);
  }
  for (const auto& [kind, group] : kinds)
    (kind.first ? mark_multi_node : mark_single_node)(group, kind.second, evals, is_later_format);
  if (is_later_format && evals != Evals::all)
    std::ranges::stable_partition(candidates, std::logical_not(), &Candidate::is_twin);

  Rows selected;
  for (Candidate& candidate : candidates) {
    const bool is_eval_only = evals != Evals::marked || candidate.is_twin;
    if (!candidate.is_folded && (candidate.is_marked || !is_eval_only))
      selected.push_back(with_marks(std::move(candidate), is_eval_only, is_later_format));
  }
  if (is_later_format) drop_repeated_evals(selected);
  return selected;
}

void drop_repeated_evals(Rows& rows) {
  std::vector<Row*> claimants;
  for (Row& row : rows) {
    if (row.is_on("run-eval")) claimants.push_back(&row);
  }
  std::ranges::stable_partition(claimants, [](const Row* row) { return (*row)["kv-offloading"].text() != "dram"; });
  std::set<std::pair<std::string, std::int64_t>> claimed;
  for (Row* row : claimants) {
    const auto sole = (*row)["eval-conc"].integer();
    Concurrencies values = sole ? Concurrencies{*sole} : row->concurrencies();
    const std::string identity = eval_identity(*row);
    std::erase_if(values, [&](std::int64_t value) { return !claimed.emplace(identity, value).second; });
    if (values.empty()) {
      row->fields.set("run-eval", false);
      for (const std::string_view key : kMarkKeys) row->fields.edit_members().erase(key);
    } else if (row->is_on("eval-all-concs")) {
      row->set_concurrencies(values);
    }
  }
  std::erase_if(rows, [](const Row& row) { return row.is_on("eval-only") && !row.is_on("run-eval"); });
}

Rows trim_concurrencies(Rows rows, bool groups_multinode) {
  std::map<std::string, std::vector<Row*>> shapes;
  for (Row& row : rows) {
    row.set_concurrencies({std::ranges::min(row.concurrencies())});
    if (row.is_multinode() && !groups_multinode) continue;
    shapes[shape_of(row) + (row.is_on("eval-only") ? row.identity_by({"eval-framework"}) : "")].push_back(&row);
  }
  for (const auto& [shape, group] : shapes) {
    Row& lowest = *std::ranges::min(group, {}, &Row::concurrencies);
    const auto marked = std::ranges::find_if(group, [](const Row* row) { return row->is_on("run-eval"); });
    if (marked != group.end()) {
      const Row marks = **marked;
      lowest.fields.set("run-eval", true);
      for (const std::string_view key : kMarkKeys) {
        if (marks.fields.contains(key))
          lowest.fields.set(key, key == "eval-conc" ? lowest.concurrencies()[0] : marks.fields[key]);
      }
    }
    for (Row* row : group) {
      if (row != &lowest) row->fields = {};
    }
  }
  std::erase_if(rows, [](const Row& row) { return row.fields.is_null(); });
  return rows;
}

}  // namespace srtctl::matrix
