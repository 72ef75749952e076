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

}  // namespace

constexpr Engine kTilert{
    .type = "tilert", .launch = launch_tilert, .one_node = true, .context_length_arg = "max-seq-len"};

}  // namespace srtctl::compile
