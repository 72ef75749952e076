#include "srtctl/changelog/append_only.hpp"

namespace srtctl::changelog {
namespace {

using matrix::Row;
using matrix::Rows;

Result<> check_selected_key(const yaml::Node& before, const yaml::Node& after,
                            const std::set<std::string_view>& selected) {
  const auto shared_fields = [](yaml::Node entry) {
    entry.take("scenarios");
    return to_json(entry);
  };
  for (const std::string_view scenario : {matrix::kFixed, matrix::kAgentic}) {
    const yaml::Node& old_list = before["scenarios"][scenario];
    const yaml::Node& new_list = after["scenarios"][scenario];
    if (old_list.is_null() != new_list.is_null())
      return fail("an append-only change cannot give `{}` or take from it the scenario {}", after.key, scenario);
    if (new_list.is_null() || selected.contains(scenario)) continue;
    if (!same_value(old_list, new_list) || shared_fields(before) != shared_fields(after))
      return fail("the change reaches the scenario {} of `{}`, which no append-only entry selects", scenario,
                  after.key);
  }
  return {};
}

std::string series_of(const Row& row) {
  return fmt::format("{}{}{}{}{},{}", row.identity_by({"model", "model-prefix", "precision", "framework", "runner"}),
                     row.is_on("disagg"), row["kv-offloading"].text() == "dram", row["prefill"]["hardware"].text(),
                     row["decode"]["hardware"].text(),
                     row.is_agentic() ? "agentic" : row.identity_by({"isl", "osl", "spec-decoding"}));
}

using Points = std::set<std::pair<std::string, std::int64_t>>;

Points points_of(const Rows& rows) {
  Points points;
  for (const Row& row : rows) {
    for (const std::int64_t value : row.concurrencies()) points.emplace(row.curve(), value);
  }
  return points;
}

Result<> check_series(const Rows& base, const Rows& appended) {
  std::map<std::string, std::set<std::string>> images;
  for (const Row& row : base) images[series_of(row)].insert(row["image"].text());
  for (const Row& row : appended) {
    if (images[series_of(row)] != std::set{row["image"].text()})
      return fail("{} extends no published series with the same image, so it cannot be append-only", row.label());
  }
  return {};
}

}  // namespace

Result<> check_append_only_scope(const matrix::Matrix& base, const matrix::Matrix& head, const Scope& scope) {
  for (const auto& [key, scenarios] : scope) {
    if (!base.find(key)) return fail("`{}` is new, so its entry cannot be append-only", key);
    TRY(check_selected_key(*base.find(key), *head.find(key), scenarios));
  }
  for (const matrix::Matrix* side : {&base, &head}) {
    for (const yaml::Node* entry : side->entries) {
      const yaml::Node* other = (side == &base ? head : base).find(entry->key);
      if (!scope.contains(entry->key) && (!other || (other != entry && !same_value(*entry, *other))))
        return fail("the change reaches `{}`, which no append-only entry selects", entry->key);
    }
  }
  return {};
}

Result<Rows> appended_points(const Rows& base, Rows head) {
  const Points now = points_of(head);
  for (const Row& row : base) {
    for (const std::int64_t value : row.concurrencies()) {
      if (!now.contains({row.curve(), value}))
        return fail("an append-only change has changed or removed concurrency {} of {}", value, row.label());
    }
  }
  Points known = points_of(base);
  Rows appended;
  for (Row& row : head) {
    matrix::Concurrencies values = row.concurrencies();
    std::erase_if(values, [&](std::int64_t value) { return !known.emplace(row.curve(), value).second; });
    if (values.empty()) continue;
    row.set_concurrencies(values);
    appended.push_back(std::move(row));
  }
  if (appended.empty()) return fail("an append-only entry adds no point to its keys");
  TRY(check_series(base, appended));
  return appended;
}

}  // namespace srtctl::changelog
