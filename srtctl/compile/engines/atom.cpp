#include "srtctl/compile/engines/engine.hpp"

namespace srtctl::compile {
namespace {

Json::Array atom_connectors(const Launch& launch) {
  Json::Array connectors;
  if (!launch.worker.is("agg")) {
    Json::Object mooncake{{"kv_role", launch.worker.is("prefill") ? "kv_producer" : "kv_consumer"},
                          {"kv_connector", "mooncake"},
                          {"proxy_ip", launch.leader_address()},
                          {"handshake_port", launch.process.nixl}};
    if (!launch.knobs.mooncake_protocol.empty()) mooncake["protocol"] = launch.knobs.mooncake_protocol;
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
  table.add("mooncake_protocol", knobs.mooncake_protocol, "atom: Mooncake's transport.", {.choices = "rdma tcp"});
}

}  // namespace

extern constexpr Engine kAtom{
    .kind = {.type = "atom", .frontends = "atomesh", .fields = atom_fields, .context_args = "max-model-len"},
    .launch = launch_atom,
    .one_node = true,
    .serves_model_under_its_path = true,
    .shared_args = "block-size kv_cache_dtype"};

}  // namespace srtctl::compile
