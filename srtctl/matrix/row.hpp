#pragma once

#include <algorithm>
#include <stdexcept>

#include "srtctl/base/json.hpp"
#include "srtctl/base/source.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::matrix {

using Concurrencies = std::vector<std::int64_t>;

/// The name of a row's field, written in the source. A name that no row has does not compile.
class RowField {
 public:
  consteval RowField(const char* text) : name(text) {  // NOLINT(google-explicit-constructor)
    constexpr std::string_view kNames[] = {"conc",
                                           "decode",
                                           "decode-cpu-dram-gb",
                                           "disagg",
                                           "dp-attn",
                                           "ep",
                                           "eval-all-concs",
                                           "eval-conc",
                                           "eval-only",
                                           "exp-name",
                                           "framework",
                                           "image",
                                           "isl",
                                           "kv-offload-backend",
                                           "kv-offloading",
                                           "model",
                                           "model-prefix",
                                           "osl",
                                           "power",
                                           "precision",
                                           "prefill",
                                           "recipe-fingerprint",
                                           "require-power",
                                           "run-eval",
                                           "runner",
                                           "spec-decoding",
                                           "total-cpu-dram-gb",
                                           "tp"};
    if (std::ranges::find(kNames, name) == std::end(kNames)) throw std::invalid_argument("no row has this field");
  }

  std::string_view name;
};

/// One job of the matrix. Workflows read its fields by key and in order, so they stay JSON.
struct Row {
  Json fields;
  std::string key;  // Both `key` and `place` are empty for a row that was read from JSON.
  Span place;

  const Json& operator[](RowField field) const { return fields[field.name]; }
  bool is_on(RowField field) const { return fields[field.name].boolean().value_or(false); }
  bool is_multinode() const { return fields.contains("prefill"); }
  bool is_agentic() const { return fields.contains("scenario-type"); }
  std::string_view scenario() const;
  /// "agentic", "8k1k" or "1024_8192".
  std::string workload() const;

  Concurrencies concurrencies() const;
  /// A single-node row takes only the first value.
  void set_concurrencies(const Concurrencies& values);
  std::int64_t gpus() const;
  /// The `additional-settings` of both workers, as variables.
  TextMap settings() const;

  /// Returns a text that is equal for rows whose other fields are the same, in any order.
  std::string identity_without(Literals ignored) const;
  /// Returns a text that is equal for rows that have the same values in the named fields.
  std::string identity_by(Literals names) const;
  /// Returns a text that is equal for rows that differ only in their concurrencies.
  std::string curve() const { return identity_without({"conc", "exp-name"}); }
  /// The row's config key, or its experiment's name if the key is not known.
  const std::string& name() const { return key.empty() ? fields["exp-name"].text() : key; }
  /// For messages: "`some-key` (8k1k, concurrency 4, 8)".
  std::string label() const;
};
using Rows = std::vector<Row>;

/// "1k1k", "8k1k" or "ISL_OSL".
std::string lengths_name(std::int64_t isl, std::int64_t osl);

/// The GPUs of one worker, or of a single-node row.
std::int64_t gpus_per_worker(const Json& worker);
/// The GPUs of all workers of a role.
std::int64_t gpus_of_role(const Json& worker);
std::int64_t total_gpus(const Rows& rows);

/// Writes a scalar as the value of a variable. A null gives an empty text.
std::string plain_text(const Json& value);

/// Reads the rows in the output of `matrix` or of `changelog plan`.
Result<Rows> rows_from_json(const Json& json);

}  // namespace srtctl::matrix
