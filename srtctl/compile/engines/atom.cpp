#include "srtctl/compile/engines/engine.hpp"

namespace srtctl::compile {
namespace {

struct AtomSettings {
  std::string mooncake_protocol;
};

Json::Array atom_connectors(const Launch& launch) {
  Json::Array connectors;
  if (!launch.worker.is("agg")) {
    Json::Object mooncake{{"kv_role", launch.worker.is("prefill") ? "kv_producer" : "kv_consumer"},
                          {"kv_connector", "mooncake"},
                          {"proxy_ip", launch.leader_address()},
                          {"handshake_port", launch.process.nixl}};
    const std::string& protocol = launch.knobs.own<AtomSettings>().mooncake_protocol;
    if (!protocol.empty()) mooncake["protocol"] = protocol;
    connectors.emplace_back(std::move(mooncake));
    launch.step.ports["handshake"] = launch.process.nixl;
  }
  const yaml::Node& extra = launch.role.arg("extra-kv-connectors");
  if (extra.is_list()) {
    for (const yaml::Node& connector : extra.children) connectors.push_back(to_json(connector));
  } else if (!extra.is_null()) {
    launch.job.diagnostics.error(extra.place(), "wrong-type", "`{}` must be a list of mappings", extra.key);
  }
  return connectors;
}

void launch_atom(const Launch& launch) {
  launch.add({"env", "ATOM_HOST_IP=" + launch.leader_address(), "python3", "-m", "atom.entrypoints.openai_server",
              "--model", launch.job.model.for_workers(), "--host", "0.0.0.0"});
  launch.flag("--server-port", launch.process.http);
  launch.flag("-tp", launch.worker.gpu_count());
  if (const Json::Array connectors = atom_connectors(launch); !connectors.empty()) {
    const Json several = Json::Object{{"kv_connector", "multi"}, {"connectors", connectors}};
    launch.flag("--kv-transfer-config", dump_json(connectors.size() == 1 ? connectors.front() : several));
  }
  launch.refuse_args({"model", "host", "server-port", "tp", "tensor-parallel-size", "kv-transfer-config"});
  launch.add_args({"extra-kv-connectors"}, {.dashes = false});
}

void atom_fields(recipe::Engine& knobs, yaml::Fields& table) {
  // vLLM's entry for this key has the description.
  table.add("connector", knobs.connector, "", {.choices = "mooncake"});
  auto& own = knobs.own_settings.emplace<AtomSettings>();
  table.add("mooncake_protocol", own.mooncake_protocol, "atom: Mooncake's transport.", {.choices = "rdma tcp"});
}

recipe::Draft atom_draft(const recipe::Role& role) {
  const std::string method = to_lower(role.arg("method").text);
  return {.method = method,
          .length = role.integer_arg({"num-speculative-tokens"}).value_or(0),
          .model = role.arg("draft-model").text,
          .sampler = method == "dspark" ? "probabilistic" : ""};
}

constexpr const char* kAtomLength = "spec-decode-acceptance-length";

recipe::RoleChanges fix_atom_length(const recipe::Role& /*role*/, double length) {
  return {.args = {{kAtomLength, yaml::make_plain(fmt::format("{:g}", length))}}};
}

}  // namespace

extern constexpr Engine kAtom{.kind = {.type = "atom",
                                       .frontends = "atomesh",
                                       .fields = atom_fields,
                                       .context_args = "max-model-len",
                                       .speculation = {atom_draft, fix_atom_length, kAtomLength}},
                              .launch = launch_atom,
                              .one_node = true,
                              .serves_model_under_its_path = true,
                              .shared_args = "block-size kv_cache_dtype"};

}  // namespace srtctl::compile
