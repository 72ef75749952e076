#include "srtctl/sim/replay.hpp"

#include "srtctl/net/http_client.hpp"

namespace srtctl::sim {
namespace {

constexpr int kFewestReplayedRequests = 4;
constexpr int kReplayedTokens = 16;

/// Sends one request, counts it in `run`, and returns the seconds that its answer took.
Result<double> add_request(const plan::Plan& plan, int tokens, Replay& run) {
  const Json message = Json::Object{{"role", "user"}, {"content", "What is a rehearsal for?"}};
  const net::HttpRequest request{
      .url = net::http_url(plan.health.address, plan.health.port, "/v1/chat/completions"),
      .method = "POST",
      .body = dump_json(
          Json::Object{{"model", plan.served_model}, {"messages", Json::Array{message}}, {"max_tokens", tokens}}),
      .timeout = Seconds(60)};
  const Instant sent = now();
  const net::HttpResponse response = net::fetch(request);
  if (!response.ok()) return fail("{}: {}", request.url, response.describe());
  const Json answer = parse_json(response.body).value_or(Json());
  ++run.requests;
  run.input_tokens += answer["usage"]["prompt_tokens"].integer().value_or(0);
  run.output_tokens += answer["usage"]["completion_tokens"].integer().value_or(0);
  return since(sent).count();
}

}  // namespace

Result<Replay> replay(const plan::Plan& plan, int concurrency, Seconds shortest) {
  Replay run{.concurrency = concurrency, .start = unix_now()};
  while (run.requests < kFewestReplayedRequests || run.duration() < shortest.count()) {
    // An answer of one token takes exactly the time to the first token.
    run.ttft_s += TRY(add_request(plan, 1, run));
    run.e2el_s += TRY(add_request(plan, kReplayedTokens, run));
    run.end = unix_now();
  }
  const double pairs = static_cast<double>(run.requests) / 2;
  run.ttft_s /= pairs;
  run.e2el_s /= pairs;
  run.tpot_s = std::max(0.0, run.e2el_s - run.ttft_s) / (kReplayedTokens - 1);
  return run;
}

}  // namespace srtctl::sim
