#pragma once

#include <any>

#include "srtctl/recipe/engine_kind.hpp"
#include "srtctl/yaml/fields.hpp"

namespace srtctl::recipe {

constexpr int kMaxNodes = 4096;
constexpr int kMaxWorkers = 4096;

/// The `engine` block.
struct Engine {
  std::string type = kDefaultEngine;

  // srtctl acts on these settings in the same way for each engine that offers them.
  std::string connector = "nixl";
  std::string served_model_name;
  int sequential_node_start = 0;
  bool allow_prefill_decode_colocation = false;
  bool allow_prefill_decode_colocation_across_nodes = false;

  /// The other settings are in a struct that only the engine's file knows, and that its `fields` puts here.
  std::any own_settings;

  void fields(yaml::Fields& table);
  void add_served_model_name(yaml::Fields& table);
  const EngineKind& kind() const { return *find_engine_kind(type); }

  template <class Settings>
  const Settings& own() const {
    static const Settings kDefaults;
    const auto* given = std::any_cast<Settings>(&own_settings);
    return given ? *given : kDefaults;
  }
};

/// A number of nodes. `colocate` means no nodes of the role's own.
struct NodeCount {
  int count = 0;

  bool read(const yaml::Node& node, yaml::Reader& reader);
  static Json schema();
};

struct Restart {
  std::string policy = "never";
  int max_restarts = 3;
  double backoff_seconds = 10;
  double max_backoff_seconds = 300;

  void fields(yaml::Fields& table);
};

/// Whether two names are the same flag: `-` and `_` count alike.
bool same_flag(std::string_view a, std::string_view b);
/// Returns the member of `args` for the first of `flags` that it has. That member's value may be null.
const yaml::Node* find_flag(const yaml::Node& args, Literals flags);
/// Like find_flag(), but returns a null node if `args` has none of the flags.
const yaml::Node& flag_in(const yaml::Node& args, Literals flags);
/// `speculative-config` is often a text that holds JSON. Parses such a text, and returns a null for any other value.
yaml::Node speculation_in_text(const yaml::Node& node);

struct Role {
  std::string name;  // "prefill", "decode" or "agg".
  std::optional<NodeCount> nodes;
  int workers = 0;
  std::optional<int> gpus;
  TextMap env;
  yaml::Node args;
  Words extra_args;
  yaml::Node kv_events;
  std::optional<Engine> engine;
  std::string container;
  TextMap srun_options;
  std::optional<bool> sidecar;
  bool critical = true;
  Restart restart;

  void fields(yaml::Fields& table);

  int node_count() const { return nodes ? nodes->count : 0; }
  bool is_colocated() const { return nodes && nodes->count == 0; }
  const yaml::Node* find_arg(Literals flags) const { return find_flag(args, flags); }
  const yaml::Node& arg(std::string_view flag) const { return flag_in(args, {flag}); }
  /// Returns the flag's value if it is a whole number, whether quoted or not.
  std::optional<int> integer_arg(Literals flags) const;
  bool has_switch(std::string_view flag) const { return arg(flag).boolean().value_or(false); }
  /// The argument `speculative-config` as a mapping.
  yaml::Node speculative_config() const;
  /// Returns the path `roles.<name>.<key>`.
  std::string path(std::string_view key) const { return fmt::format("roles.{}.{}", name, key); }
  /// Returns the path of a key of this role's engine.
  std::string engine_path(std::string_view key) const {
    return fmt::format("{}.{}", engine ? path("engine") : "engine", key);
  }
  /// Returns the path of the key that decides how many GPUs a worker has.
  std::string size_path() const { return path(gpus ? "gpus" : "nodes"); }
};

/// All three roles always exist. A role that the recipe lacks has no workers.
struct Roles {
  Role prefill{.name = "prefill"};
  Role decode{.name = "decode"};
  Role agg{.name = "agg"};

  void fields(yaml::Fields& table);

  std::array<const Role*, 3> all() const { return {&prefill, &decode, &agg}; }
  /// The roles that have workers, in the order in which they are placed.
  std::vector<const Role*> active() const;
  bool disaggregated() const { return prefill.workers > 0 || decode.workers > 0; }
};

}  // namespace srtctl::recipe
