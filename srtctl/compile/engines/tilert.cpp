#include "srtctl/compile/engines/engine.hpp"

namespace srtctl::compile {
namespace {

void launch_tilert(const Launch& launch) {
  launch.add({"python", "-m", "tilert.pd_vllm.decode_server", "--engine", "tilert"});
  launch.flag("--http-port", launch.process.http);
  launch.flag("--ctrl-port", launch.process.nixl);
  launch.step.ports["control"] = launch.process.nixl;
  launch.refuse_args({"engine", "http-port", "ctrl-port"});
  launch.add_args({}, kRouterFlags);
}

void tilert_fields(recipe::Engine& knobs, yaml::Fields& table) { knobs.add_served_model_name(table); }

recipe::Draft tilert_draft(const recipe::Role& role) {
  return {.method = role.has_switch("with-mtp") ? "mtp" : "", .length = role.integer_arg({"num-mtp"}).value_or(0)};
}

constexpr const char* kTilertLength = "TILERT_SIMULATE_ACC_LEN";

recipe::RoleChanges fix_tilert_length(const recipe::Role& role, double length) {
  if (role.name == "prefill") return {};
  return {.env = {{kTilertLength, fmt::format("{:g}", length)}, {"TILERT_SIMULATE_ACC_METHOD", "match-expected"}}};
}

}  // namespace

extern constexpr Engine kTilert{
    .kind = {.type = "tilert",
             .frontends = "tilert-router",
             .fields = tilert_fields,
             .context_args = "max-seq-len",
             .speculation = {tilert_draft, fix_tilert_length, kTilertLength, 0, "TILERT_SIMULATE_ACC_"}},
    .launch = launch_tilert,
    .one_node = true,
    .publishes_metrics = [](const recipe::Recipe&, const recipe::Role&) { return false; }};

}  // namespace srtctl::compile
