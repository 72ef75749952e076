#include "srtctl/changelog/planning.hpp"

#include "srtctl/changelog/append_only.hpp"
#include "srtctl/matrix/evals.hpp"
#include "srtctl/matrix/expand.hpp"

namespace srtctl::changelog {
namespace {

/// An entry with its keys resolved.
struct Request {
  const Entry* entry;
  matrix::Entries keys;
};

/// Keys that still need the same scenarios.
struct Claim {
  Words scenarios;
  matrix::Entries keys;
};

std::vector<Claim> claim(const Request& request, Scope& claimed) {
  std::vector<Claim> claims;
  for (const yaml::Node* key : request.keys) {
    Words scenarios;
    for (const std::string_view scenario : {matrix::kFixed, matrix::kAgentic}) {
      if (request.entry->selects(scenario) && claimed[key->key].insert(scenario).second)
        scenarios.emplace_back(scenario);
    }
    if (scenarios.empty()) continue;
    Claim* same = find_by(claims, scenarios, &Claim::scenarios);
    (same ? *same : claims.emplace_back(Claim{scenarios})).keys.push_back(key);
  }
  return claims;
}

void move_rows(matrix::Rows from, matrix::Rows& to) { std::ranges::move(from, std::back_inserter(to)); }

class Planner {
 public:
  Planner(const matrix::Matrix& head, const matrix::Matrix& base, const PlanOptions& options, Diagnostics& diagnostics)
      : head_(head), base_(base), options_(options), diagnostics_(diagnostics) {}

  PlannedRows plan(const std::vector<Entry>& entries) {
    std::vector<Request> requests = mapped(entries, [this](const Entry& entry) { return resolve(entry); });
    if (!diagnostics_.has_errors()) check_modes(requests);
    if (diagnostics_.has_errors()) return {};
    std::ranges::stable_partition(requests, [](const Request& request) { return request.entry->all_evals; });
    for (const Request& request : requests) {
      const Entry& entry = *request.entry;
      if (!options_.evals_only && !entry.evals_only && !entry.all_evals) add_throughput(request);
      if (!entry.append_only && !entry.no_evals) add_evals(request);
    }
    if (options_.trim_conc) rows_.throughput = trim_concurrencies(std::move(rows_.throughput), head_.is_later_format);
    if (head_.is_later_format) drop_repeated_evals(rows_.evals);
    return std::move(rows_);
  }

 private:
  void report(const Entry& entry, std::string_view name, const Error& error) {
    diagnostics_.error(entry.place, name, "{}", error.message).help(error.help);
  }

  Request resolve(const Entry& entry) {
    const auto keys = entries_named(head_, entry.config_keys, matrix::Wildcards::star);
    if (keys) return {&entry, *keys};
    for (const std::string& pattern : entry.config_keys) {
      if (const auto named = entries_named(head_, pattern, matrix::Wildcards::star); !named)
        report(entry, "unknown-key", named.error());
    }
    return {&entry};
  }

  void check_modes(const std::vector<Request>& requests) {
    Scope scope;
    const auto appends = [](const Request& request) { return request.entry->append_only; };
    const bool some_append = std::ranges::any_of(requests, appends);
    for (const Request& request : requests) {
      const Entry& entry = *request.entry;
      if (some_append && !entry.append_only)
        report(entry, "append-only", {"append-only entries and others cannot share a change"});
      if ((entry.append_only || entry.no_evals) && (options_.all_evals || options_.evals_only))
        report(entry, "bad-value", {"this entry runs no evals, so --all-evals and --evals-only do not apply"});
      if (some_append) claim(request, scope);
    }
    if (!some_append || diagnostics_.has_errors()) return;
    if (const auto kept = check_append_only_scope(base_, head_, scope); !kept)
      report(*requests.front().entry, "append-only", kept.error());
  }

  void add_throughput(const Request& request) {
    for (const Claim& group : claim(request, claimed_throughput_)) {
      Result<matrix::Rows> rows = expand(head_, group.keys, {.scenarios = group.scenarios}, diagnostics_);
      if (request.entry->append_only) {
        matrix::Entries before;
        for (const yaml::Node* key : group.keys) before.push_back(base_.find(key->key));
        rows = appended_points(expand(base_, before, {.scenarios = group.scenarios}, diagnostics_), *std::move(rows));
      }
      rows ? move_rows(*std::move(rows), rows_.throughput) : report(*request.entry, "append-only", rows.error());
    }
  }

  void add_evals(const Request& request) {
    const Entry& entry = *request.entry;
    const matrix::Evals evals = options_.all_evals || entry.all_evals ? matrix::Evals::all : matrix::Evals::only;
    for (const Claim& group : claim(request, claimed_evals_)) {
      matrix::Rows rows = select_evals(expand(head_, group.keys, {.scenarios = group.scenarios}, diagnostics_), evals,
                                       head_.is_later_format);
      std::erase_if(rows, [&](const matrix::Row& row) {
        return row.is_multinode() && row["prefill"]["ep"].integer() < entry.eval_min_prefill_ep;
      });
      move_rows(std::move(rows), rows_.evals);
    }
  }

  const matrix::Matrix& head_;
  const matrix::Matrix& base_;
  const PlanOptions& options_;
  Diagnostics& diagnostics_;
  Scope claimed_throughput_;
  Scope claimed_evals_;
  PlannedRows rows_;
};

}  // namespace

matrix::Rows PlannedRows::all() const {
  matrix::Rows rows = throughput;
  move_rows(evals, rows);
  return rows;
}

std::optional<PlannedRows> plan_rows(const std::vector<Entry>& entries, const matrix::Matrix& head,
                                     const matrix::Matrix& base, const PlanOptions& options, Diagnostics& diagnostics) {
  Diagnostics found;
  PlannedRows rows = Planner(head, base, options, found).plan(entries);
  diagnostics.merge(found);
  return found.has_errors() ? std::nullopt : std::optional(std::move(rows));
}

}  // namespace srtctl::changelog
