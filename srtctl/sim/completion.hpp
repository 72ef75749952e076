#pragma once

// The OpenAI-style completion API, as far as simulated servers speak it.

#include <optional>
#include <string>

#include "srtctl/sim/actor.hpp"

namespace srtctl::sim {

// A frontend posts a Completion to these paths on its workers.
constexpr std::string_view kPrefillPath = "/sim/prefill";
constexpr std::string_view kGeneratePath = "/sim/generate";

struct Completion {
  bool chat = false;
  bool stream = false;
  bool prefilled = false;
  int prompt_tokens = 0;
  int output_tokens = 0;
};
BOOST_DESCRIBE_STRUCT(Completion, (), (chat, stream, prefilled, prompt_tokens, output_tokens))

bool asks_for_completion(const Exchange& exchange);
/// If the request is bad, answers it with an error and returns nothing.
std::optional<Completion> read_completion(const Exchange& exchange, std::string_view served_model);
std::string to_body(const Completion& completion);

/// Makes a server-sent event with `tokens` more tokens. The last event is followed by the usage and `[DONE]`.
std::string completion_event(const Completion& completion, std::string_view model, int tokens, bool is_last);
std::string whole_completion(const Completion& completion, std::string_view model);

}  // namespace srtctl::sim
