#include "srtctl/matrix/row.hpp"

#include "srtctl/matrix/master.hpp"

namespace srtctl::matrix {
namespace {

/// Products of a file's numbers are capped at this value, so that they cannot overflow.
constexpr std::int64_t kMostGpus = 1'000'000'000;

std::int64_t times_size(std::int64_t gpus, const Json& size) {
  return std::min(gpus * std::clamp<std::int64_t>(size.integer().value_or(1), 0, kMostGpus), kMostGpus);
}

Result<> add_given_rows(const Json& list, Rows& rows) {
  if (!list.is_array()) return fail("this is not the JSON of `srtctl matrix` or `srtctl changelog plan`");
  for (const Json& fields : list.items()) {
    const Row& row = rows.emplace_back(Row{.fields = fields});
    for (const std::string_view name : {"image", "model", "precision", "framework", "runner", "exp-name"}) {
      if (!row.fields[name].is_string()) return fail("row {} needs `{}`, as text", rows.size(), name);
    }
    const Concurrencies points = row.concurrencies();
    if (points.empty() || std::ranges::min(points) <= 0)
      return fail("row {} needs `conc`, as whole numbers above 0", rows.size());
  }
  return {};
}

}  // namespace

std::string lengths_name(std::int64_t isl, std::int64_t osl) {
  if (osl == 1024 && (isl == 1024 || isl == 8192)) return fmt::format("{}k1k", isl / 1024);
  return fmt::format("{}_{}", isl, osl);
}

std::string_view Row::scenario() const { return is_agentic() ? kAgentic : kFixed; }

std::string Row::workload() const {
  if (is_agentic()) return "agentic";
  return lengths_name(fields["isl"].integer().value_or(0), fields["osl"].integer().value_or(0));
}

Concurrencies Row::concurrencies() const {
  if (const auto sole = fields["conc"].integer()) return {*sole};
  Concurrencies values;
  for (const Json& value : fields["conc"].items()) values.push_back(value.integer().value_or(0));
  return values;
}

void Row::set_concurrencies(const Concurrencies& values) {
  fields.set("conc", is_multinode() ? Json(values) : Json(values.at(0)));
}

std::int64_t gpus_per_worker(const Json& worker) {
  if (worker.contains("gpus-per-worker")) return times_size(1, worker["gpus-per-worker"]);
  std::int64_t gpus = 1;
  for (const std::string_view size : {"tp", "pp", "pcp-size", "dwdp-size"}) gpus = times_size(gpus, worker[size]);
  return gpus;
}

std::int64_t gpus_of_role(const Json& worker) { return times_size(gpus_per_worker(worker), worker["num-worker"]); }

std::int64_t Row::gpus() const {
  return is_multinode() ? gpus_of_role(fields["prefill"]) + gpus_of_role(fields["decode"]) : gpus_per_worker(fields);
}

std::int64_t total_gpus(const Rows& rows) {
  std::int64_t gpus = 0;
  for (const Row& row : rows) gpus += row.gpus();
  return gpus;
}

TextMap Row::settings() const {
  TextMap variables;
  for (const std::string_view role : {"prefill", "decode"}) {
    for (const Json& setting : fields[role]["additional-settings"].items()) {
      const std::string_view text = setting.text();
      const std::size_t equals = text.find('=');
      if (equals != std::string_view::npos) variables[text.substr(0, equals)] = text.substr(equals + 1);
    }
  }
  return variables;
}

std::string Row::identity_without(Literals ignored) const {
  Json::Object kept;
  for (const auto& [name, value] : fields.members()) {
    if (!has(ignored, name)) kept.append(name, value);
  }
  return dump_json(std::move(kept), {.compact = true, .ascii = true, .sort_keys = true});
}

std::string Row::identity_by(Literals names) const {
  std::string identity;
  for (const std::string_view name : names) identity += dump_json(fields[name]) + ",";
  return identity;
}

std::string Row::label() const {
  return fmt::format("`{}` ({}, concurrency {})", name(), workload(), join_numbers(concurrencies(), ", "));
}

std::string plain_text(const Json& value) {
  return value.is_string() || value.is_null() ? value.text() : dump_json(value, {.compact = true});
}

Result<Rows> rows_from_json(const Json& json) {
  Rows rows;
  if (!json.contains("changelog_metadata")) {
    TRY(add_given_rows(json, rows));
    return rows;
  }
  for (const auto& [name, group] : json.members()) {
    if (name == "changelog_metadata") continue;
    if (!group.is_object()) TRY(add_given_rows(group, rows));
    for (const auto& [workload, list] : group.members()) TRY(add_given_rows(list, rows));
  }
  return rows;
}

}  // namespace srtctl::matrix
