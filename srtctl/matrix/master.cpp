#include "srtctl/matrix/master.hpp"

#include "srtctl/matrix/checker.hpp"

namespace srtctl::matrix {
namespace {

using yaml::Node;

struct MasterTables {
  using enum Type;
  using enum Need;

  FieldTable entry = {
      {"image", text, required},        {"model", text, required},      {"model-prefix", text, required},
      {"precision", text, required},    {"framework", text, required},  {"runner", text, required},
      {"multinode", boolean, required}, {"disagg", boolean, defaulted}, {"router", mapping},
      {"kv-p2p-transfer", name},        {"srt-recipe-dir", name},       {"scenarios", mapping, required}};
  FieldTable scenarios = {{kFixed, list, defaulted}, {kAgentic, list, defaulted}};
  FieldTable fixed_element = {{"isl", integer, required},
                              {"osl", integer, required},
                              {"require-power", boolean, defaulted},
                              {"search-space", list, required}};
  FieldTable agentic_element = {{"dram-utilization", number}, {"search-space", list, required}};
  FieldTable router = {{"name", name, required}, {"version", name, required}};
  FieldTable backend = {{"name", name, required}, {"version", name}};

  FieldTable sizes = {{"pp", count, defaulted},
                      {"dcp-size", count, defaulted},
                      {"pcp-size", count, defaulted},
                      {"gpus-per-worker", count, defaulted},
                      {"attn-dp-size", count, defaulted}};
  FieldTable any_worker =
      sizes + FieldTable{{"tp", integer, required}, {"ep", integer, required},       {"dp-attn", boolean, required},
                         {"hardware", name},        {"dwdp-size", count, defaulted}, {"additional-settings", texts}};
  FieldTable role_worker = any_worker + FieldTable{{"num-worker", integer, required}};
  FieldTable sole_worker = any_worker + FieldTable{{"num-worker", count, defaulted}};

  FieldTable any_item = {{"conc-list", counts}, {"conc-start", count},
                         {"conc-end", count},   {"spec-decoding", text, defaulted, "mtp draft_model none"},
                         {"router", mapping},   {"srt-recipe", name}};
  FieldTable attention = {{"ep", integer}, {"dp-attn", boolean}};
  FieldTable offloading = {{"kv-offloading", text, optional, "none dram"}, {"kv-offload-backend", mapping}};

  static constexpr std::string_view kNeedsMultinode = "needs `multinode: true`";
  FieldTable fixed_single = any_item + sizes + attention +
                            FieldTable{{"tp", integer, required},
                                       {"prefill", mapping, forbidden, kNeedsMultinode},
                                       {"decode", mapping, forbidden, kNeedsMultinode},
                                       {"kv-p2p-transfer", name, forbidden, kNeedsMultinode}};
  FieldTable fixed_multi =
      any_item + FieldTable{{"prefill", mapping},
                            {"decode", mapping},
                            {"worker", mapping},
                            {"num-nodes", count},
                            {"kv-p2p-transfer", name},
                            {"eval-srt-recipe", name},
                            {"power", boolean, defaulted},
                            {"tp", integer, forbidden, "belongs in `prefill` and `decode` on a multi-node entry"}};
  FieldTable agentic_single = fixed_single + offloading;
  FieldTable agentic_multi = fixed_multi + attention + offloading;
};

const MasterTables& master_tables() {
  static const MasterTables tables;
  return tables;
}

bool is_set(const Node& map, std::string_view key) { return !map[key].is_null(); }

bool states_worker_size(const Node& item) {
  return is_set(item, "gpus-per-worker") || is_set(item["worker"], "gpus-per-worker") ||
         is_set(item["prefill"], "gpus-per-worker");
}

bool is_plain_relative(std::string_view path) {
  return std::ranges::none_of(split(path, '/'), [](std::string_view part) { return is_one_of(part, {"", ".", ".."}); });
}

class EntryCheck {
 public:
  EntryCheck(const Node& entry, Diagnostics& diagnostics)
      : entry_(entry), check_(diagnostics, fmt::format("`{}`", entry.key)) {}

  void run() {
    if (contains(entry_.key, "*")) check_.error(entry_, "a config key cannot contain `*`, which patterns use");
    check_.fields(entry_, "the entry", tables_.entry);
    if (!entry_["multinode"].boolean() || !entry_["scenarios"].is_map()) return;
    for (const std::string_view key : {"disagg", "kv-p2p-transfer"}) {
      if (!multinode_ && is_set(entry_, key) && entry_[key].boolean() != false)
        check_.error(entry_[key], "`{}` needs `multinode: true`", key);
    }
    component(entry_["router"], tables_.router);
    recipe_path(entry_["srt-recipe-dir"]);
    scenarios(entry_["scenarios"]);
    if (disagg_ && multinode_ && !is_set(entry_, "kv-p2p-transfer") && (items_ == 0 || items_with_transfer_ < items_))
      check_.error(entry_["disagg"], "`disagg: true` needs `kv-p2p-transfer` on the entry or on every item");
  }

 private:
  void scenarios(const Node& lists) {
    if (!check_.fields(lists, "`scenarios`", tables_.scenarios)) return;
    if (lists[kFixed].children.empty() && lists[kAgentic].children.empty())
      check_.error(lists, "`scenarios` needs a `{}` or an `{}` element", kFixed, kAgentic);
    if (!lists[kAgentic].children.empty() && !entry_["runner"].text.starts_with("cluster:"))
      check_.error(entry_.nearest("runner"), "with `{}`, `runner` must start with `cluster:`", kAgentic);
    for (const Node& element : lists[kFixed].children) fixed_element(element);
    for (const Node& element : lists[kAgentic].children) agentic_element(element);
  }

  void fixed_element(const Node& element) {
    check_.fields(element, "a `fixed-seq-len` element", tables_.fixed_element);
    const bool is_8k1k = element["isl"].integer() == 8192 && element["osl"].integer() == 1024;
    if (element["require-power"].boolean() == true && !is_8k1k)
      check_.error(element["require-power"], "`require-power` is only for isl 8192 and osl 1024");
    if (!element["search-space"].is_list()) return;
    for (const Node& given : element["search-space"].children)
      item(given, multinode_ ? tables_.fixed_multi : tables_.fixed_single);
  }

  void agentic_element(const Node& element) {
    check_.fields(element, "an `agentic-coding` element", tables_.agentic_element);
    const Node& share = element["dram-utilization"];
    if (share.number() && !(share.number() > 0.0 && share.number() <= 1.0))
      check_.error(share, "`dram-utilization` must be above 0 and at most 1, not {}", share.text);
    if (!element["search-space"].is_list()) return;
    for (const Node& given : element["search-space"].children) {
      if (!item(given, multinode_ ? tables_.agentic_multi : tables_.agentic_single)) continue;
      const bool uses_dram = given["kv-offloading"].text == "dram";
      if (!multinode_ && !is_set(given, "kv-offloading")) check_.error(given, "an item needs `kv-offloading`");
      if (uses_dram != is_set(given, "kv-offload-backend"))
        check_.error(given, "`kv-offload-backend` and `kv-offloading: dram` each need the other");
      if (uses_dram && share.is_null() && !states_worker_size(given))
        check_.error(given["kv-offloading"], "`kv-offloading: dram` needs `dram-utilization` on its element");
      component(given["kv-offload-backend"], tables_.backend);
    }
  }

  bool item(const Node& given, const FieldTable& table) {
    ++items_;
    items_with_transfer_ += is_set(given, "kv-p2p-transfer");
    if (!check_.fields(given, "an item", table)) return false;
    for (const std::string_view key : {"router", "kv-p2p-transfer"}) {
      if (is_set(given, key) && is_set(entry_, key))
        check_.error(given[key], "`{}` is set on both the entry and an item", key).also(entry_[key].place(), "here");
    }
    component(given["router"], tables_.router);
    recipe_path(given["srt-recipe"]);
    recipe_path(given["eval-srt-recipe"]);
    concurrency(given);
    multinode_ ? workers(given) : context_size(given);
    return true;
  }

  void concurrency(const Node& given) {
    const Node& list = given["conc-list"];
    const bool has_range = is_set(given, "conc-start") && is_set(given, "conc-end");
    if (has_range ? !list.is_null() : list.children.empty()) {
      check_.error(list.is_null() ? given : list,
                   "an item needs either values in `conc-list`, or both `conc-start` and `conc-end`");
    } else if (has_range && given["conc-start"].integer() > given["conc-end"].integer()) {
      check_.error(given["conc-start"], "`conc-start` is above `conc-end`");
    }
  }

  void workers(const Node& given) {
    if (is_set(given, "worker") || is_set(given, "num-nodes")) {
      if (disagg_ || is_set(given, "prefill") || is_set(given, "decode")) {
        check_.error(given, "`worker` and `num-nodes` replace `prefill` and `decode`, and need `disagg: false`");
      } else if (!is_set(given, "worker") || (!is_set(given, "num-nodes") && !states_worker_size(given))) {
        check_.error(given, "`worker` and `num-nodes` each need the other");
      } else {
        worker(given["worker"], tables_.sole_worker);
      }
      return;
    }
    for (const std::string_view role : {"prefill", "decode"}) {
      if (is_set(given, role)) {
        worker(given[role], tables_.role_worker);
      } else {
        check_.error(given, "an item needs `{}`", role);
      }
    }
    if (is_set(given["prefill"], "hardware") != is_set(given["decode"], "hardware"))
      check_.error(given, "`hardware` must be on both `prefill` and `decode`, or on neither");
  }

  void worker(const Node& given, const FieldTable& table) {
    if (!check_.fields(given, fmt::format("`{}`", given.key), table)) return;
    context_size(given);
    if (given["dwdp-size"].integer().value_or(1) == 1) return;
    const auto is_one = [&](std::string_view key) { return given[key].integer().value_or(1) == 1; };
    if (given.key != "prefill" || given["dp-attn"].boolean() == true || given["num-worker"].integer() <= 0 ||
        !std::ranges::all_of(split("tp ep pp dcp-size pcp-size", ' '), is_one)) {
      check_.error(given["dwdp-size"], "`dwdp-size` above 1 needs a prefill worker with no other parallelism");
    }
  }

  void context_size(const Node& given) {
    if (given["tp"].integer().value_or(0) % given["dcp-size"].integer().value_or(1) != 0)
      check_.error(given["dcp-size"], "`dcp-size` must divide `tp`");
    const auto ranks = given["attn-dp-size"].integer();
    if (!(ranks > 0)) return;
    if (given["tp"].integer().value_or(0) % *ranks != 0)
      check_.error(given["attn-dp-size"], "`attn-dp-size` must divide `tp`");
    if ((*ranks > 1) != (given["dp-attn"].boolean() == true))
      check_.error(given["attn-dp-size"], "`attn-dp-size` must be above 1 exactly with `dp-attn: true`");
  }

  void component(const Node& given, const FieldTable& table) {
    if (!given.is_map() || !check_.fields(given, fmt::format("`{}`", given.key), table)) return;
    if (given["version"].text.starts_with("image:"))
      check_.error(given["version"], "`version` must be the component's own, not an image's");
  }

  void recipe_path(const Node& given) {
    if (given.is_text() && !is_plain_relative(split(given.text, ':').front()))
      check_.error(given, "`{}` must be a relative path without `.` or `..`", given.key);
  }

  const MasterTables& tables_ = master_tables();
  const Node& entry_;
  Checker check_;
  const bool multinode_ = entry_["multinode"].boolean() == true;
  const bool disagg_ = entry_["disagg"].boolean() == true;
  int items_ = 0;
  int items_with_transfer_ = 0;
};

}  // namespace

void check_entry(const Node& entry, Diagnostics& diagnostics) { EntryCheck(entry, diagnostics).run(); }

bool uses_later_format(const Node& entry) {
  return std::ranges::any_of(entry.children, [](const Node& member) {
    return is_one_of(member.key, {"srt-recipe-dir", "srt-recipe", "worker", "num-nodes", "gpus-per-worker"}) ||
           uses_later_format(member);
  });
}

}  // namespace srtctl::matrix
