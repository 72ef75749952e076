#include "srtctl/recipe/rules.hpp"

namespace srtctl::recipe {
namespace {

class ServiceRules {
 public:
  ServiceRules(const Recipe& recipe, const Service& service, Diagnostics& diagnostics)
      : recipe_(recipe), service_(service), diagnostics_(diagnostics) {}

  void check() {
    check_identity();
    if (!service_.enabled) return;
    check_program();
    check_placement();
    if (service_.readiness) check_readiness(*service_.readiness);
    if (service_.type == "mooncake-master") check_mooncake_is_used();
  }

 private:
  Span at(std::string_view key) const { return recipe_.at(recipe_.path_of(service_, key)); }

  Diagnostic& refuse(std::string_view key, std::string_view message) {
    return diagnostics_.error(at(key), "bad-service", "the service `{}` {}", service_.name, message);
  }

  void check_identity() {
    if (!is_alphanumeric_or(service_.name, "-_.") || service_.name.starts_with('.'))
      refuse("name", "needs a name of letters, digits, `-`, `_` and `.`");
    for (const Service* other = recipe_.services.data(); other != &service_; ++other) {
      const bool is_second =
          service_.is_infrastructure() && other->type == service_.type && other->enabled && service_.enabled;
      if (other->name != service_.name && !is_second) continue;
      refuse("name", is_second ? "is the second of its type" : "is declared twice")
          .also(recipe_.at(recipe_.path_of(*other, "name")), "the first is here");
    }
  }

  void check_program() {
    if (is_one_of(service_.type, {"generic", "gms"}) && service_.command.empty())
      refuse("command", "needs a `command`");
    if (!service_.external.empty() && !service_.is_infrastructure()) {
      refuse("external", "cannot be `external`: only etcd, nats and mooncake-master can");
    }
    if (service_.terminal && (recipe_.benchmarks.front().type != "manual" || !service_.external.empty())) {
      refuse("terminal", "can end the job only if it is launched and `benchmark.type` is `manual`");
    }
    if (service_.type == "mooncake-store" && !recipe_.find_service("mooncake-master")) {
      refuse("type", "needs a `mooncake-master` service");
    }
    if (!service_.build_command.empty() && !service_.source) refuse("build_command", "has no `source` to build");
  }

  void check_placement() {
    const ServicePlacement& placement = service_.placement;
    if (placement.node == "dedicated" && !service_.is_infrastructure()) {
      refuse("placement.node", "cannot be `dedicated`").help("give it `nodes: 1` for a node of its own");
    }
    if (service_.is_infrastructure() &&
        (service_.nodes || !is_one_of(placement.node, {"", "head", "infra", "dedicated"}))) {
      refuse("placement.node", "runs once, on `head`, `infra` or `dedicated`");
    }
    for (const Role* role : recipe_.roles.all()) {
      if (placement.node == role->name && role->workers == 0)
        refuse("placement.node", "follows a role without workers");
    }
    if (placement.per == "worker" && !is_one_of(placement.node, {"prefill", "decode", "agg", "workers"})) {
      refuse("placement.per", "can run per worker only on `prefill`, `decode`, `agg` or `workers`");
    }
    const auto is_the_pool = [&](const Service& other) {
      return other.name == placement.pool && other.enabled && other.nodes;
    };
    if (!placement.pool.empty() && std::ranges::none_of(recipe_.services, is_the_pool)) {
      refuse("placement.pool", "names no service that has `nodes`");
    }
  }

  void check_readiness(const Readiness& readiness) {
    const std::array given{readiness.port.has_value(), readiness.tcp.has_value(), readiness.http.has_value(),
                           readiness.log.has_value()};
    if (std::ranges::count(given, true) != 1)
      refuse("readiness", "needs exactly one of `port`, `tcp`, `http` and `log`");
    if (readiness.log) check_pattern(readiness.log->pattern, at("readiness.log.pattern"), diagnostics_);
  }

  void check_mooncake_is_used() {
    const auto uses_it = [&](const Role* role) {
      const yaml::Node& transfer = role->arg(recipe_.engine_of(*role).kind().transfer_arg);
      return contains(to_lower(dump_json(to_json(transfer))), "mooncake");
    };
    if (recipe_.roles.disaggregated() && std::ranges::none_of(recipe_.roles.active(), uses_it)) {
      refuse("type", "would be used by no role")
          .help("set `disaggregation-transfer-backend: mooncake` (sglang) or a Mooncake `kv-transfer-config` (vllm)");
    }
  }

  const Recipe& recipe_;
  const Service& service_;
  Diagnostics& diagnostics_;
};

}  // namespace

void check_services(const Recipe& recipe, Diagnostics& diagnostics) {
  for (const Service& service : recipe.services) ServiceRules(recipe, service, diagnostics).check();
  const Service* etcd = recipe.find_service("etcd");
  const Service* nats = recipe.find_service("nats");
  if (etcd && nats && !etcd->placement.node.empty() && !nats->placement.node.empty() &&
      (etcd->placement.node == "dedicated") != (nats->placement.node == "dedicated")) {
    diagnostics
        .error(recipe.at(recipe.path_of(*nats, "placement.node")), "bad-service",
               "etcd and NATS must agree on `dedicated`")
        .also(recipe.at(recipe.path_of(*etcd, "placement.node")), "etcd is placed here");
  }
  if (recipe.roles.active().empty() && recipe.frontend.type == "none" &&
      std::ranges::none_of(recipe.services, &Service::is_launched)) {
    diagnostics.error(recipe.at("frontend.type"), "no-workers", "the recipe starts neither a worker nor a service");
  }
}

}  // namespace srtctl::recipe
