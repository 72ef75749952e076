#include "srtctl/sim/stand_in.hpp"

#include "srtctl/net/http_client.hpp"
#include "srtctl/sim/actor.hpp"

namespace srtctl::sim {

Result<> stand_in_for_benchmark(const plan::Plan& plan, const plan::Step& step) {
  constexpr int kRequests = 4;
  const Json message = Json::Object{{"role", "user"}, {"content", "What is a rehearsal for?"}};
  const net::HttpRequest request{
      .url = net::http_url(plan.health.address, plan.health.port, "/v1/chat/completions"),
      .method = "POST",
      .body = dump_json(Json::Object{{"model", plan.served_model}, {"messages", Json::Array{message}}}),
      .timeout = Seconds(60)};
  for (int i = 0; i < kRequests; ++i) {
    if (const auto response = net::fetch(request); !response.ok())
      return fail("{}: {}", request.url, response.describe());
  }
  say(fmt::format("simulated: {} was not run; in its place {} requests were sent and answered", step.role, kRequests));
  return {};
}

}  // namespace srtctl::sim
