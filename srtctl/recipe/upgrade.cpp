#include "srtctl/recipe/upgrade.hpp"

#include <cmath>

#include "srtctl/recipe/benchmark.hpp"
#include "srtctl/recipe/engine_kind.hpp"
#include "srtctl/yaml/editing.hpp"
#include "srtctl/yaml/reader.hpp"

namespace srtctl::recipe {
namespace {

using yaml::Node;

struct RoleSpelling {
  std::string name;
  std::string section;
};

const RoleSpelling kRoleSpellings[] = {{"prefill", "prefill"}, {"decode", "decode"}, {"agg", "aggregated"}};

constexpr Conventions kSchema1Conventions{
    .colocation_states_gpus = false,
    .refuses_moving_revision = false,
    .sglang_skips_warmup = false,
    .mocker_is_given_its_name = false,
    .vllm_server_gets_kv_flags = false,
    .trtllm_workers_share_nodes = false,
    .trtllm_tasks_are_ordered = false,
    .trtllm_gets_master_address = false,
    .trtllm_always_states_statistics = false,
    .trtllm_binds_agg_memory = false,
    .grace_gpu_types = "gb200 gb300",
    .names_absent_nats = true,
    .router_flags_as_written = true,
    .router_has_metrics_port = false,
    .router_gets_startup_budget = false,
    .sglang_router_label = "sglang",
    .metrics_urls_follow_engine = false,
    .recipe_may_set_metrics_urls = false,
    .dynamo_source_key = "dynamo.version",
    .no_workers_help = "set `resources.agg_workers`, or `prefill_workers` and `decode_workers`"};

std::optional<std::int64_t> count_in(const Node& node) { return parse_integer(node.text); }

class Upgrader {
 public:
  Upgrader(Node& root, Diagnostics& diagnostics) : root_(root), diagnostics_(diagnostics), old_(is_schema_1(root)) {}

  void run() {
    if (old_ && root_["frontend"]["type"].text == "sglang") {
      Node& type = *root_.find("frontend")->find("type");
      type.assign(yaml::make_text("sglang-router", type.span));
    }
    const bool shares_nodes = count_in(root_["resources"]["decode_nodes"]) == 0;
    if (old_ && root_["resources"].is_map()) put_default({"resources"}, "gpus_per_node", "4");
    move_counts();
    if (shares_nodes) write_colocated_gpus();
    move_backend();
    move_placement("frontend", "orchestrator_placement", "dedicated_node");
    move_placement("benchmark", "client_placement", "client_dedicated_node");
    move_dynamo_source();
    move_infra();
    convert_frequencies();
    if (!old_) return;
    drop_unread_benchmark_keys();
    write_old_defaults();
  }

 private:
  std::optional<Node> take(std::string_view block, std::string_view key) {
    Node* parent = root_.find(block);
    return parent ? parent->take(key) : std::nullopt;
  }

  /// Returns the mapping at `path`, and creates it if needed. Returns null if another kind of value is in the way,
  /// which the reader refuses later.
  Node* map_at(Literals path) {
    Node* node = &root_;
    for (const std::string_view key : path) {
      node = &node->ensure_map(key);
      if (!node->is_map()) return nullptr;
    }
    return node;
  }

  /// Stores an old key's value under its new name. If both keys are given, the new key wins, because `--set` may have
  /// added it.
  void put(Node* map, std::string_view key, std::optional<Node> value) {
    if (!map || !value || value->is_null()) return;
    Node* present = map->find(key);
    if (!present) {
      map->set(key, *std::move(value));
    } else if (present->is_map() && value->is_map()) {
      for (const Node& member : value->children) put(present, member.key, member);
    } else if (!same_value(*present, *value)) {
      yaml::warn_unused(diagnostics_, *value, "the key of schema 2 is given too").also(present->place(), "this counts");
    }
  }

  /// Like put(), but the mapping is created only if there is a value for it.
  void put_at(Literals path, std::string_view key, std::optional<Node> value) {
    if (value && !value->is_null()) put(map_at(path), key, std::move(value));
  }

  void put_default(Literals path, std::string_view key, const char* value) {
    Node* map = map_at(path);
    if (map && !map->find(key)) map->set(key, yaml::make_plain(value));
  }

  void move_counts() {
    for (const auto& [role, section] : kRoleSpellings) {
      auto nodes = take("resources", role + "_nodes");
      if (nodes && count_in(*nodes) == 0) nodes->assign(role == "decode" ? yaml::make_text("colocate") : Node{});
      put_at({"roles", role}, "nodes", std::move(nodes));
      put_at({"roles", role}, "workers", take("resources", role + "_workers"));
      if (auto gpus = take("resources", "gpus_per_" + role); gpus && count_in(*gpus) != 0)
        put_at({"roles", role}, "gpus", std::move(gpus));
      put_at({"roles", role}, "critical", take("resources", role + "_critical"));
    }
  }

  void move_backend() {
    auto backend = root_.take("backend");
    if (!backend || backend->is_null()) return;
    if (!backend->is_map()) return put(&root_, "engine", std::move(backend));
    expand_shorthand(root_.find("engine"), "type");
    const std::string type = backend->find("type") ? (*backend)["type"].text : engine_named_in(root_);
    auto sections = backend->take(type + "_config");
    for (const auto& [role, section] : kRoleSpellings) {
      put_at({"roles", role}, "env", backend->take(section + "_environment"));
      put_at({"roles", role}, "extra_args", backend->take(section + "_extra_args"));
      if (sections) put_at({"roles", role}, "args", sections->take(section));
    }
    if (sections) reject_rest(*sections, {"prefill", "decode", "aggregated"});
    if (const EngineKind* kind = find_engine_kind(type); kind && kind->reads_kv_events) {
      if (auto events = backend->take("kv_events_config")) move_kv_events(*std::move(events), type);
      if (auto store = backend->take("mooncake_kv_store"); store && !store->is_null()) move_mooncake(*std::move(store));
    }
    if (auto mask = backend->take("set_cuda_visible_devices")) put(&*backend, "set_visible_devices", std::move(mask));
    put(&root_, "engine", std::move(backend));
  }

  /// Reports the keys that remain in a block after its known keys were taken out.
  void reject_rest(const Node& block, const std::vector<std::string_view>& known) {
    if (!block.is_null() && !block.is_map()) {
      diagnostics_.error(block.place(), "wrong-type", "`{}` must be a mapping, not {}", block.key, describe(block));
      return;
    }
    for (const Node& member : block.children) {
      diagnostics_.error(member.place(), "unknown-field", "`{}` has no field `{}`", block.key, member.key)
          .help(member.key == "agg" ? "schema 1 spells it `aggregated`" : did_you_mean(member.key, known));
    }
  }

  void move_kv_events(Node events, const std::string& type) {
    const auto everywhere = boolean_or_its_text(events);
    for (const auto& [role, section] : kRoleSpellings) {
      if (!everywhere) {
        put_at({"roles", role}, "kv_events", events.take(section));
      } else if (*everywhere && root_["roles"].find(role) && (role != "agg" || (!old_ && type == "sglang"))) {
        Node on = events;
        on.assign(yaml::make_plain("true", events.span));
        put_at({"roles", role}, "kv_events", std::move(on));
      } else if (*everywhere && root_["roles"].find(role)) {
        yaml::warn_unused(diagnostics_, events, "`true` covers only prefill and decode")
            .help("write `aggregated: true`");
      }
    }
    if (!everywhere) reject_rest(events, {"prefill", "decode", "aggregated"});
  }

  /// The service of this type, added if there is none.
  Node* service(const std::string& type, Span span = {}) {
    Node* services = root_.find("services");
    if (!services || services->is_null()) services = &root_.set("services", yaml::make_list());
    if (!services->is_list()) return nullptr;
    if (Node* declared = find_where(services->children, [&](const Node& given) { return given["type"].text == type; }))
      return declared;
    Node added = yaml::make_map({{"name", yaml::make_text(type)}, {"type", yaml::make_text(type)}});
    added.span = span;
    return &services->children.emplace_back(std::move(added));
  }

  void put_in_service(const std::string& type, std::string_view block, std::string_view key,
                      std::optional<Node> value) {
    Node* declared = value && !value->is_null() ? service(type) : nullptr;
    if (declared && declared->ensure_map(block).is_map()) put(declared->find(block), key, std::move(value));
  }

  void move_mooncake(Node store) {
    Node* master = service("mooncake-master", store.key_span);
    put(master, "container", store.take("container"));
    put(master, "args", store.take("master_extra_args"));
    for (const std::string_view key : {"store_config", "device_names_by_gpu"}) {
      put_in_service("mooncake-master", "options", key, store.take(key));
    }
    const Node env = store["env"].is_map() || store["env"].is_null() ? store.take("env").value_or(Node{}) : Node{};
    for (const auto& [role, section] : kRoleSpellings) {
      if (!root_["roles"][role].is_map()) continue;
      // In schema 1, the derived address overrode the address in the role.
      if (Node* own = map_at({"roles", role})->find("env"); own && old_) own->take("MOONCAKE_LOCAL_HOSTNAME");
      for (const Node& variable : env.children) {
        if (Node* own = map_at({"roles", role, "env"})) own->set(variable.key, variable);
      }
    }
    reject_rest(store, {"container", "env", "master_extra_args", "store_config"});
  }

  /// Takes out a switch that asks for a dedicated node. If the switch is on, returns it as the value `dedicated`. A
  /// value that is no boolean stays in the tree, and the reader refuses it later.
  std::optional<Node> take_dedicated(std::string_view block, std::string_view key) {
    const auto is_on = boolean_or_its_text(root_[block][key]);
    auto value = is_on.has_value() ? take(block, key) : std::nullopt;
    if (is_on != true) return std::nullopt;
    value->assign(yaml::make_text("dedicated", value->span));
    return value;
  }

  void move_placement(std::string_view block, std::string_view where_key, std::string_view dedicated_key) {
    const auto where = take(block, where_key);
    const auto dedicated = take_dedicated(block, dedicated_key);
    if (dedicated && where && where->text != "head")
      yaml::warn_unused(diagnostics_, *where, "a dedicated node is asked for");
    put_at({block, "placement"}, "node", dedicated ? dedicated : where);
  }

  void move_dynamo_source() {
    put_at({"dynamo", "source"}, "rev", take("dynamo", "hash"));
    put_at({"dynamo", "source"}, "wheel", take("dynamo", "wheel"));
    put_at({"dynamo", "source"}, "patches", take("dynamo", "cargo_patches"));
    auto version = take("dynamo", "version");
    if (!version) return;
    const Node& dynamo = root_["dynamo"];
    if (dynamo["source"].find("rev") || dynamo["source"].find("wheel") ||
        boolean_or_its_text(dynamo["top_of_tree"]) == true) {
      if (!version->is_null()) yaml::warn_unused(diagnostics_, *version, "another source of Dynamo is given");
    } else if (version->is_null()) {
      map_at({"dynamo"})->set("top_of_tree", yaml::make_plain("true", version->key_span));
    } else {
      put_at({"dynamo", "source"}, "pypi", std::move(version));
    }
  }

  void move_infra() {
    if (!uses_dynamo()) return;
    // Schema 1 always started NATS.
    if (old_ && root_["dynamo"]["request_plane"].text != "nats" && root_["dynamo"]["event_plane"].text != "nats") {
      service("nats");
    }
    if (!root_["infra"].is_map()) return;
    put_in_service("nats", "options", "max_payload_mb", take("infra", "nats_max_payload_mb"));
    const auto dedicated = take_dedicated("infra", "etcd_nats_dedicated_node");
    put_in_service("etcd", "placement", "node", dedicated);
    if (old_) put_in_service("nats", "placement", "node", dedicated);
    if (root_["infra"].children.empty()) root_.take("infra");
  }

  void convert_frequencies() {
    convert_frequency(root_.find("telemetry"), [](double seconds) { return seconds * 1000; });
    Node* observability = root_.find("observability");
    convert_frequency(observability ? observability->find("tachometer") : nullptr,
                      [](double hertz) { return 1000 / hertz; });
    if (root_["telemetry"]["provider"].text == "dcgm-power") take("telemetry", "provider");
  }

  void convert_frequency(Node* block, double (*to_milliseconds)(double)) {
    auto old = block ? block->take("default_frequency") : std::nullopt;
    if (!old || old->is_null()) return;
    const double milliseconds = std::round(to_milliseconds(parse_number(old->text).value_or(NAN)));
    const Node* given = block->find("collect_interval_ms");
    if (!(milliseconds >= 1 && std::isfinite(milliseconds))) {
      diagnostics_.error(old->value_place(), "bad-value", "`default_frequency` must be a number above 0");
    } else if (!given) {
      old->assign(yaml::make_plain(fmt::format("{:.0f}", milliseconds), old->span));
      block->set("collect_interval_ms", *std::move(old));
    } else if (parse_number(given->text) != milliseconds) {
      diagnostics_.error(old->place(), "conflicting-keys", "`default_frequency` means {} ms", milliseconds)
          .also(given->place(), "but this says otherwise")
          .help("keep only `collect_interval_ms`");
    }
  }

  void drop_unread_benchmark_keys() {
    Node* benchmark = root_.find("benchmark");
    if (!benchmark || !benchmark->is_map()) return;
    const std::string type = benchmark->find("type") ? (*benchmark)["type"].text : "manual";

    std::erase_if(benchmark->children, [&](const Node& member) {
      if (member.key != "warmup_req_rate" && !belongs_to_other_benchmarks(member.key, type)) return false;
      static const Json types = yaml::schema_of<Benchmark>()["properties"]["type"]["enum"];
      if (!has(types.items(), Json(type))) return false;  // The type is misspelt, or is a placeholder of a grid.
      if (!member.is_null()) yaml::warn_unused(diagnostics_, member, fmt::format("`{}` does not read it", type));
      return true;
    });
  }

  void write_old_defaults() {
    const std::string engine = engine_named_in(root_);
    if (engine == "trtllm" && uses_dynamo()) put_default({"engine"}, "publish_metrics", "false");
    for (const auto& [role, section] : kRoleSpellings) {
      const Node& given = root_["roles"][role];
      if (engine == "sglang" && !uses_dynamo() && given.find("workers") && !given["args"].find("enable_metrics")) {
        put_default({"roles", role, "args"}, "enable-metrics", "false");
      }
    }
    put_default({"observability", "tachometer"}, "enabled", "false");
    if (boolean_or_its_text(root_["observability"]["enabled"]) == true)
      put_default({"observability", "nsys"}, "enabled", "false");
  }

  void write_colocated_gpus() {
    const Node& prefill = root_["roles"]["prefill"];
    std::string gpus = prefill["gpus"].text;
    const auto nodes = count_in(prefill["nodes"]);
    const auto workers = count_in(prefill["workers"]);
    const auto per_node = count_in(root_["resources"]["gpus_per_node"]);
    if (gpus.empty() && nodes && workers > 0 && per_node && std::in_range<int>(*nodes) &&
        std::in_range<int>(*per_node)) {
      gpus = std::to_string(*nodes * *per_node / *workers);
    }
    if (gpus.empty()) return;
    for (const std::string_view role : {"prefill", "decode"}) put_default({"roles", role}, "gpus", gpus.c_str());
  }

  bool uses_dynamo() const {
    const std::string& given = root_["frontend"]["type"].text;
    const EngineKind* kind = find_engine_kind(engine_named_in(root_));
    return given.empty() ? !kind || kind->default_frontend == "dynamo" : given == "dynamo";
  }

  Node& root_;
  Diagnostics& diagnostics_;
  const bool old_;
};

}  // namespace

bool is_schema_1(const yaml::Node& variant) { return is_one_of(variant["schema"].text, {"", "1"}); }

Conventions upgrade(yaml::Node& variant, Diagnostics& diagnostics) {
  if (variant.is_map()) Upgrader(variant, diagnostics).run();
  return is_schema_1(variant) ? kSchema1Conventions : Conventions{};
}

}  // namespace srtctl::recipe
