#include "tests/bench/scripted_server.hpp"

namespace srtctl::test {

ScriptedServer::ScriptedServer(Script script) {
  server_ =
      must(net::HttpServer::listen(loop_, "127.0.0.1", 0, [this, script = std::move(script)](const Exchange& exchange) {
        const Json body = parse_json(exchange->body()).value_or(Json());
        {
          const std::lock_guard lock(mutex_);
          received_.push_back({std::string(exchange->path()), std::string(exchange->header("Authorization")),
                               std::string(exchange->header("Connection")), body});
        }
        if (exchange->path().starts_with("/absent/")) return exchange->respond(404, "text/plain", "");
        if (exchange->path() != "/v1/completions") return exchange->respond(200, "application/json", "{}");
        script(exchange, body, completions_++);
      }));
  port_ = server_->port();
  thread_ = std::thread([this] { loop_.run(); });
}

ScriptedServer::~ScriptedServer() {
  loop_.post([this] { loop_.stop(); });
  thread_.join();
}

std::vector<Received> ScriptedServer::received() const {
  const std::lock_guard lock(mutex_);
  return received_;
}

void ScriptedServer::keep_sending(const Exchange& exchange, const std::string& piece) {
  if (!exchange->connected()) return;
  exchange->write(piece);
  timers_.emplace_back(loop_).after(Seconds(0.01), [this, exchange, piece] { keep_sending(exchange, piece); });
}

void ScriptedServer::answer_well(const Exchange& exchange, const Json& request, std::size_t) {
  const auto prompt_tokens = std::ssize(request["prompt"].items());
  stream(exchange,
         {chunk(), chunk("length"), usage(prompt_tokens, request["max_tokens"].integer().value()), "data: [DONE]\n\n"});
}

void ScriptedServer::stream(const Exchange& exchange, const Words& pieces) {
  exchange->begin_stream("text/event-stream");
  for (const std::string& piece : pieces) exchange->write(piece);
  exchange->end_stream();
}

std::string ScriptedServer::chunk(std::string_view finish_reason) {
  const Json choice =
      Json::Object{{"text", "é\""}, {"finish_reason", finish_reason.empty() ? Json() : Json(finish_reason)}};
  return "data: " + dump_json(Json::Object{{"choices", Json::Array{choice}}, {"usage", nullptr}}) + "\n\n";
}

std::string ScriptedServer::usage(std::int64_t prompt_tokens, std::int64_t completion_tokens) {
  const Json counts = Json::Object{{"prompt_tokens", prompt_tokens}, {"completion_tokens", completion_tokens}};
  return "data: " + dump_json(Json::Object{{"choices", Json::Array{}}, {"usage", counts}}) + "\n\n";
}

}  // namespace srtctl::test
