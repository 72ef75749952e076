#include "srtctl/sim/completion.hpp"

#include <cstring>

#include "srtctl/base/json_record.hpp"

namespace srtctl::sim {
namespace {

constexpr int kDefaultTokens = 16;
constexpr int kLongestOutput = 10'000'000;
constexpr std::size_t kBytesPerToken = 4;

/// Cuts a plain list of token ids out of `body`, and returns their number. Parsing thousands of ids as JSON would be
/// most of a simulated job's work.
int cut_out_ids(std::string& body) {
  constexpr std::string_view kStart = "\"prompt\":[";
  const std::size_t start = body.find(kStart);
  if (start == std::string::npos) return 0;
  const char* ids = body.c_str() + start + kStart.size();
  const std::size_t size = std::strspn(ids, "0123456789,");
  if (size == 0 || ids[size] != ']') return 0;
  int count = 1;
  for (const char* at = ids; at != ids + size; ++at) count += *at == ',' ? 1 : 0;
  body.erase(start + kStart.size(), size);
  return count;
}

std::size_t tokens_in(const Json& prompt) {
  if (prompt.is_number()) return 1;
  if (prompt.is_object()) return tokens_in(prompt["content"]) + tokens_in(prompt["text"]);
  std::size_t tokens = (prompt.text().size() + kBytesPerToken - 1) / kBytesPerToken;
  for (const Json& part : prompt.items()) tokens += tokens_in(part);
  return tokens;
}

std::string choices_of(const Completion& completion, int tokens, bool is_last) {
  const std::string text(tokens, '.');
  const std::string content = completion.chat ? fmt::format(R"("{}":{{"role":"assistant","content":"{}"}})",
                                                            completion.stream ? "delta" : "message", text)
                                              : fmt::format(R"("text":"{}")", text);
  return fmt::format(R"("choices":[{{"index":0,{},"finish_reason":{}}}])", content, is_last ? "\"length\"" : "null");
}

std::string usage_of(const Completion& completion) {
  return fmt::format(R"("usage":{{"prompt_tokens":{},"completion_tokens":{},"total_tokens":{},"srtctl_simulated":1}})",
                     completion.prompt_tokens, completion.output_tokens,
                     completion.prompt_tokens + completion.output_tokens);
}

std::string completion_object(const Completion& completion, std::string_view model, std::string_view members) {
  const char* chat_kind = completion.stream ? "chat.completion.chunk" : "chat.completion";
  return fmt::format(R"({{"id":"simulated","object":"{}","created":{},"model":{},{}}})",
                     completion.chat ? chat_kind : "text_completion", static_cast<std::int64_t>(unix_now()),
                     dump_json(model), members);
}

Result<Completion> parse_completion(const Exchange& exchange, std::string_view served_model) {
  if (exchange->path().starts_with("/sim/")) return parse_json(exchange->body()).and_then(record_from_json<Completion>);
  std::string body = exchange->body();
  const int ids = cut_out_ids(body);
  const Json request = TRY(parse_json(body));
  if (request.contains("model") && request["model"].text() != served_model) {
    return fail("the model `{}` is not served; `{}` is", request["model"].text(), served_model);
  }
  const bool chat = exchange->path() == "/v1/chat/completions";
  const char* key = chat ? "messages" : "prompt";
  if (!request.contains(key)) return fail("`{}` is missing", key);
  const auto wanted =
      request["max_completion_tokens"].integer().value_or(request["max_tokens"].integer().value_or(kDefaultTokens));
  if (wanted < 1 || wanted > kLongestOutput) return fail("`max_tokens` must be from 1 to {}", kLongestOutput);
  return Completion{.chat = chat,
                    .stream = request["stream"].boolean().value_or(false),
                    .prompt_tokens = ids + static_cast<int>(tokens_in(request[key])),
                    .output_tokens = static_cast<int>(wanted)};
}

}  // namespace

bool asks_for_completion(const Exchange& exchange) {
  return exchange->method() == "POST" &&
         is_one_of(exchange->path(), {"/v1/completions", "/v1/chat/completions", kPrefillPath, kGeneratePath});
}

std::optional<Completion> read_completion(const Exchange& exchange, std::string_view served_model) {
  const auto completion = parse_completion(exchange, served_model);
  if (completion) return *completion;
  respond_error(exchange, 400, completion.error().message);
  return std::nullopt;
}

std::string to_body(const Completion& completion) { return dump_json(record_to_json(completion)); }

std::string completion_event(const Completion& completion, std::string_view model, int tokens, bool is_last) {
  std::string events =
      fmt::format("data: {}\n\n", completion_object(completion, model, choices_of(completion, tokens, is_last)));
  if (!is_last) return events;
  return events + fmt::format("data: {}\n\ndata: [DONE]\n\n",
                              completion_object(completion, model, "\"choices\":[]," + usage_of(completion)));
}

std::string whole_completion(const Completion& completion, std::string_view model) {
  return completion_object(completion, model,
                           choices_of(completion, completion.output_tokens, true) + "," + usage_of(completion));
}

}  // namespace srtctl::sim
