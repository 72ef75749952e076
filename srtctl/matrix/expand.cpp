#include "srtctl/matrix/expand.hpp"

#include "srtctl/base/parallel.hpp"
#include "srtctl/matrix/recipe_lookup.hpp"
#include "srtctl/matrix/resources.hpp"

namespace srtctl::matrix {
namespace {

constexpr int kContextMargin = 256;
constexpr int kAgenticSeconds = 3600;

Json with_default_sizes(Json worker) {
  for (const std::string_view size : {"pp", "dcp-size", "pcp-size"}) worker.edit_members().set_default(size, 1);
  return worker;
}

/// Returns the item's `prefill` and `decode`. An aggregated `worker` becomes a prefill, and a decode with no workers.
std::pair<Json, Json> workers_of(const yaml::Node& item) {
  if (item["worker"].is_null())
    return {with_default_sizes(to_json(item["prefill"])), with_default_sizes(to_json(item["decode"]))};
  Json::Object prefill{{"num-worker", 1}};
  prefill.update(with_default_sizes(to_json(item["worker"])).members());
  Json::Object decode = prefill;
  decode["num-worker"] = 0;
  decode.erase("additional-settings");
  return {std::move(prefill), std::move(decode)};
}

std::string worker_name(const Json& worker) {
  std::string name = plain_text(worker["num-worker"]) + "x" + plain_text(worker["tp"]);
  if (worker["ep"].integer() != 1) name += "ep" + plain_text(worker["ep"]);
  if (worker["dp-attn"].boolean() == true) name += "dpa";
  if (worker["dwdp-size"].integer() > 1) name += "dwdp" + plain_text(worker["dwdp-size"]);
  return name;
}

std::string experiment_name(const Row& row) {
  const std::string& prefix = row["model-prefix"].text();
  if (!row.is_agentic()) return prefix + "_" + row.workload();
  const std::int64_t concurrency = row.concurrencies().front();
  const std::string dram =
      row["kv-offloading"].text() == "dram" ? "_kvdram-" + row["kv-offload-backend"]["name"].text() : "";
  if (row.is_multinode()) {
    return fmt::format("{}_p{}_d{}_conc{}{}", prefix, worker_name(row["prefill"]), worker_name(row["decode"]),
                       concurrency, dram);
  }
  const std::string& speculation = row["spec-decoding"].text();
  return fmt::format("{}_tp{}_conc{}{}{}", prefix, plain_text(row["tp"]), concurrency, dram.empty() ? "_kvnone" : dram,
                     speculation == "none" ? "" : "_spec-" + speculation);
}

/// Writes the fields that all rows of one item share. Workflows see the keys in the order in which they are put here.
class ItemRow {
 public:
  ItemRow(const Matrix& matrix, const yaml::Node& entry, const yaml::Node& element, const yaml::Node& item)
      : matrix_(matrix), entry_(entry), element_(element), item_(item) {}

  Result<Row> write(bool is_fixed) {
    copy(entry_, {"image", "model", "model-prefix", "precision", "framework", "runner"});
    if (is_fixed) {
      fixed();
    } else {
      TRY(agentic());
    }
    for (const std::string_view key : {"router", "kv-p2p-transfer"}) copy(item_[key].is_null() ? entry_ : item_, {key});
    Row row{std::move(fields_), entry_.key, item_.place()};
    if (multinode_ && matrix_.is_later_format) {
      const auto given = item_["num-nodes"].integer();
      row.fields.set("node-count", given ? *given : TRY(count_nodes(matrix_, row)));
    }
    return row;
  }

 private:
  void fixed() {
    copy(element_, {"isl", "osl"});
    copy_if_on(element_, "require-power");
    multinode_ ? workers() : sizes();
    put("conc", {});
    put("max-model-len", *element_["isl"].integer() + *element_["osl"].integer() + kContextMargin);
    if (!multinode_) attention();
    recipes();
    put("exp-name", {});
    copy_or(entry_, "disagg", false);
    put("run-eval", false);
  }

  Result<> agentic() {
    if (multinode_) {
      workers();
    } else {
      sizes();
      attention();
    }
    put("conc", {});
    recipes();
    copy_or(item_, "kv-offloading", "none");
    put("total-cpu-dram-gb", TRY(dram_of(multinode_ ? fields_["prefill"] : Json(fields_))));
    if (multinode_ && matrix_.is_later_format && gpus_of_role(fields_["decode"]) > 0) {
      if (const std::int64_t budget = TRY(dram_of(fields_["decode"]))) put("decode-cpu-dram-gb", budget);
    }
    put("duration", kAgenticSeconds);
    put("exp-name", {});
    if (multinode_) copy_or(entry_, "disagg", false);
    put("scenario-type", kAgentic);
    copy(item_, {"kv-offload-backend"});
    return {};
  }

  void sizes() {
    for (const std::string_view size : {"tp", "pp", "dcp-size", "pcp-size"}) copy_or(item_, size, 1);
    copy(item_, {"gpus-per-worker", "attn-dp-size"});
  }

  void attention() {
    copy_or(item_, "ep", 1);
    copy_or(item_, "dp-attn", false);
    copy_or(item_, "spec-decoding", "none");
  }

  void workers() {
    copy_or(item_, "spec-decoding", "none");
    auto [prefill, decode] = workers_of(item_);
    put("prefill", std::move(prefill));
    put("decode", std::move(decode));
  }

  void recipes() {
    const Layout& layout = matrix_.project.layout;
    const yaml::Node& folder = entry_["srt-recipe-dir"];
    const Path start =
        folder.is_null() ? Path() : Path(multinode_ ? layout.recipes : layout.single_node_recipes) / folder.text;
    for (const std::string_view key : {"srt-recipe", "eval-srt-recipe"}) {
      if (item_[key].is_text()) put(key, (start / item_[key].text).lexically_normal().native());
    }
    copy_if_on(item_, "power");
  }

  Result<std::int64_t> dram_of(const Json& worker) const {
    if (item_["kv-offloading"].text != "dram") return 0;
    return dram_budget_gb(matrix_.runners, entry_["runner"].text, element_["dram-utilization"].number().value_or(1),
                          gpus_per_worker(worker), multinode_);
  }

  void put(std::string_view key, Json value) { fields_.append(std::string(key), std::move(value)); }
  void copy(const yaml::Node& from, Literals keys) {
    for (const std::string_view key : keys) {
      if (!from[key].is_null()) put(key, to_json(from[key]));
    }
  }
  void copy_or(const yaml::Node& from, std::string_view key, Json fallback) {
    put(key, from[key].is_null() ? std::move(fallback) : to_json(from[key]));
  }
  void copy_if_on(const yaml::Node& from, std::string_view key) {
    if (from[key].boolean() == true) put(key, true);
  }

  const Matrix& matrix_;
  const yaml::Node& entry_;
  const yaml::Node& element_;
  const yaml::Node& item_;
  const bool multinode_ = entry_["multinode"].boolean() == true;
  Json::Object fields_;
};

Words runners_of(const Runners& runners, const std::string& label, const Selection& selection) {
  if (selection.runner_filter.empty()) return {label};
  Words candidates = selection.label_is_a_runner ? Words{label} : Words{};
  append(candidates, runners.names_of(label));
  Words kept;
  for (const std::string& name : candidates) {
    if (contains(name, selection.runner_filter) && !(selection.label_is_a_runner && has(kept, name)))
      kept.push_back(name);
  }
  return kept;
}

/// Applies `--max-tp` and `--max-ep`. Returns false if the item must be left out.
bool apply_size_limits(Row& row, const Selection& selection) {
  if (selection.max_tp && (*selection.max_tp <= 0 || row["tp"].integer() > selection.max_tp)) return false;
  if (selection.max_ep && row["ep"].integer() > selection.max_ep) row.fields.set("ep", *selection.max_ep);
  return selection.max_ep.value_or(1) > 0;
}

Concurrencies expand_range(std::int64_t start, std::int64_t end, std::int64_t step) {
  Concurrencies values;
  for (std::int64_t value = start; value < end; value = value <= end / step ? value * step : end)
    values.push_back(value);
  values.push_back(end);
  return values;
}

/// Returns the concurrencies of a search-space item that `selection` keeps. Its bounds act differently on each kind of
/// item.
Concurrencies concurrencies_of(const yaml::Node& item, bool is_fixed, bool is_multinode, const Selection& selection) {
  const std::int64_t least = selection.min_conc.value_or(1);
  const std::int64_t most = selection.max_conc.value_or(INT64_MAX);
  if (is_fixed && (least <= 0 || most <= 0)) return {};

  Concurrencies values;
  for (const yaml::Node& value : item["conc-list"].children) values.push_back(*value.integer());
  if (values.empty()) {
    std::int64_t start = *item["conc-start"].integer();
    std::int64_t end = *item["conc-end"].integer();
    if (is_fixed && !is_multinode) {
      if (end < least) return {};
      start = std::clamp(start, least, most);
      end = std::min(end, most);
    }
    values = expand_range(start, end, selection.step);
  }

  std::erase_if(values, [&](std::int64_t value) {
    return value < least || (!selection.only_concurrencies.empty() && !has(selection.only_concurrencies, value));
  });
  if (values.empty()) return {};
  std::erase_if(values, [&](std::int64_t value) { return value > most; });
  if (values.empty() && is_fixed) return {most};
  return values;
}

void add_rows_of_item(const Row& pattern, const Concurrencies& values, const Words& runners, Rows& rows) {
  const auto add = [&](const std::string& runner, const Concurrencies& points) {
    Row& row = rows.emplace_back(pattern);
    row.fields.set("runner", runner);
    row.set_concurrencies(points);
    row.fields.set("exp-name", experiment_name(row));
  };
  if (!pattern.is_multinode()) {
    for (const std::int64_t value : values) {
      for (const std::string& runner : runners) add(runner, {value});
    }
    return;
  }
  for (const std::string& runner : runners) {
    if (pattern.is_agentic()) {
      for (const std::int64_t value : values) add(runner, {value});
    } else if (!values.empty()) {
      add(runner, values);
    }
  }
}

bool is_wanted(const Words& wanted, std::string_view name) { return wanted.empty() || has(wanted, name); }

void add_rows_of_entry(const Matrix& matrix, const yaml::Node& entry, std::string_view scenario,
                       const Selection& selection, Rows& rows, Diagnostics& diagnostics) {
  const bool is_fixed = scenario == kFixed;
  const bool is_multinode = entry["multinode"].boolean() == true;
  const Words runners = runners_of(matrix.runners, entry["runner"].text, selection);
  if (runners.empty() || !(is_multinode ? selection.multi_node : selection.single_node)) return;
  for (const yaml::Node& element : entry["scenarios"][scenario].children) {
    if (is_fixed && !is_wanted(selection.lengths, lengths_name(*element["isl"].integer(), *element["osl"].integer())))
      continue;
    for (const yaml::Node& item : element["search-space"].children) {
      Result<Row> pattern = ItemRow(matrix, entry, element, item).write(is_fixed);
      if (!pattern) {
        diagnostics.error(item.place(), "bad-resources", "`{}`: {}", entry.key, pattern.error().message);
      } else if (!is_fixed || is_multinode || apply_size_limits(*pattern, selection)) {
        if (selection.checks_recipes) check_named_recipes(matrix.project, *pattern, diagnostics);
        add_rows_of_item(*pattern, concurrencies_of(item, is_fixed, is_multinode, selection), runners, rows);
      }
    }
  }
}

}  // namespace

Rows expand(const Matrix& matrix, const Entries& entries, const Selection& selection, Diagnostics& diagnostics) {
  std::vector<std::pair<Rows, Diagnostics>> expanded(entries.size());
  parallel_for(entries.size(), [&](std::size_t i) {
    for (const std::string_view scenario : {kFixed, kAgentic}) {
      if (is_wanted(selection.scenarios, scenario))
        add_rows_of_entry(matrix, *entries[i], scenario, selection, expanded[i].first, expanded[i].second);
    }
  });
  Rows rows;
  for (auto& [of_entry, findings] : expanded) {
    std::ranges::move(of_entry, std::back_inserter(rows));
    diagnostics.merge(findings);
  }
  return rows;
}

}  // namespace srtctl::matrix
