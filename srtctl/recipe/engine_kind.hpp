#pragma once

// What reading and checking a recipe must know of an engine. Each engine's file under compile/engines/ fills in one
// EngineKind, so that no rule in this folder has to compare engine names.

#include <functional>
#include <string_view>
#include <vector>

#include "srtctl/yaml/fields.hpp"

namespace srtctl::recipe {

struct Engine;
struct Recipe;
struct Role;

constexpr const char* kDefaultEngine = "sglang";

/// How the engine runs beside Dynamo's sidecar.
enum class Sidecar {
  none,
  plain,
  loads_model,  // The sidecar reads the model too, and serves it under the model's path.
};

/// Says how a role drafts tokens. A member is empty if the recipe does not state it.
struct Draft {
  std::string method;
  std::int64_t length = 0;
  std::string model;
  std::string sampler;
  std::string verification;
  std::string kv_cache_dtype;
  bool is_adaptive = false;  // The engine chooses in each step how many tokens it verifies.
};

struct RoleChanges {
  TextMap env;
  OrderedMap<yaml::Node> args;  // A null removes the argument.
};

/// How the engine decodes speculatively, and how it is made to keep a fixed number of tokens in each step.
struct Speculation {
  Draft (*draft)(const Role& role) = nullptr;
  /// Returns no change if the length cannot be fixed for this role.
  RoleChanges (*fix_length)(const Role& role, double length) = nullptr;
  std::string_view length_setting;  // The variable or argument that states the length.
  int uncounted_tokens = 0;         // What the length exceeds that setting by.
  std::string_view related_prefix;  // The start of the names of the settings that go with it.
};

struct EngineKind {
  std::string_view type;
  /// The frontends that can serve this engine's workers, separated by spaces.
  std::string_view frontends;
  /// The frontend of a recipe that names none.
  std::string_view default_frontend = "dynamo";

  /// Adds the keys of the `engine` block that this engine reads.
  void (*fields)(Engine& knobs, yaml::Fields& table) = nullptr;
  /// Fills in what the recipe implies for a role that has workers.
  void (*imply)(Recipe& recipe, Role& role) = nullptr;
  /// Reports what the engine cannot do for a role that has workers.
  void (*check)(const Recipe& recipe, const Role& role, Diagnostics& diagnostics) = nullptr;

  Sidecar sidecar = Sidecar::none;
  bool runs_without_gpus = false;
  bool runs_heterogeneous = false;  // The engine can be split over the two components of a heterogeneous job.
  bool reads_connector = false;     // `connector` chooses how KV blocks move.
  bool reads_kv_events = false;
  bool reads_extra_args = false;  // The engine takes a role's `extra_args` when it runs without Dynamo.
  bool args_are_flags = true;     // If false, a role's `args` become a configuration file for the engine.
  /// The member of `args` that says how KV blocks move.
  std::string_view transfer_arg = "disaggregation-transfer-backend";
  /// The members of `args` that limit a request's tokens, separated by spaces. The first is the context length.
  std::string_view context_args;
  /// What InferenceX calls the engine in a row's `framework`.
  std::string_view framework = type;
  Speculation speculation;
};

/// compile/ calls this once for each engine, before `main` starts.
void add_engine_kind(const EngineKind& kind);
const std::vector<const EngineKind*>& engine_kinds();

/// Null if no engine has this name.
const EngineKind* find_engine_kind(std::string_view type);

/// The engine that a recipe of either schema names for all its roles, or `otherwise` if it names none.
std::string engine_named_in(const yaml::Node& variant, std::string_view otherwise = kDefaultEngine);

/// The names of the engines for which `wanted` is true, as in "sglang, vllm".
template <class Predicate>
std::string engines_where(Predicate wanted) {
  Words names;
  for (const EngineKind* kind : engine_kinds()) {
    if (std::invoke(wanted, *kind)) names.emplace_back(kind->type);
  }
  return join(names, ", ");
}

}  // namespace srtctl::recipe
