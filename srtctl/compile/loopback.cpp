#include "srtctl/compile/loopback.hpp"

namespace srtctl::compile {
namespace {

std::string with_one_address(std::string_view text, const std::string& address) {
  constexpr std::string_view kAll = "0.0.0.0";
  std::string out;
  for (std::size_t at = 0; (at = text.find(kAll)) != std::string_view::npos; text.remove_prefix(at + kAll.size())) {
    const bool ends_another = at > 0 && contains("0123456789.", text.substr(at - 1, 1));
    out.append(text.substr(0, at)).append(ends_another ? kAll : address);
  }
  return out.append(text);
}

void keep_step_on(plan::Step& step, const std::string& address) {
  for (std::string& word : step.argv) {
    word = with_one_address(word, address);
    // Exporters are given `:PORT`.
    for (const auto& [purpose, port] : step.ports) {
      const std::string bare = fmt::format(":{}", port);
      if (word == bare || word.ends_with("=" + bare)) word.insert(word.size() - bare.size(), address);
    }
  }
  for (auto& [name, value] : step.env) value = with_one_address(value, address);

  // These programs listen on all addresses unless they are given one.
  if (step.role == "nats") append(step.argv, {"--addr", address});
  if (has(step.argv, "--prometheus-port")) append(step.argv, {"--prometheus-host", address});
  if (step.kind != plan::StepKind::worker && step.kind != plan::StepKind::frontend) return;
  for (const char* name : {"DYN_HTTP_HOST", "DYN_SYSTEM_HOST", "DYN_TCP_RPC_HOST", "SGLANG_HOST_IP", "VLLM_HOST_IP"})
    step.env.set_default(name, address);
  for (const char* name : {"GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME", "DYN_TCP_RESPONSE_STREAM_HOST"})
    step.env.set_default(name, "lo");
}

}  // namespace

void keep_on_loopback(plan::Plan& plan) {
  for (plan::Step& step : plan.steps) {
    if (!step.ports.empty()) keep_step_on(step, plan.find_host(step.nodes.front())->address);
  }
  for (auto& [name, text] : plan.file_texts) {
    text = with_one_address(text, plan.health.address);
    if (name == "nginx.conf") text = replace_all(text, " listen ", " listen " + plan.health.address + ":");
  }
}

}  // namespace srtctl::compile
