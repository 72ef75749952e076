#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace srtctl::bench {

/// What the client needs of one JSON event in a stream of completions.
struct StreamEvent {
  bool has_choices = false;
  bool is_error = false;
  bool is_simulated = false;
  std::string text;
  std::string finish_reason;
  std::optional<std::int64_t> prompt_tokens;
  std::optional<std::int64_t> completion_tokens;
  std::optional<std::int64_t> cached_tokens;
};

/// Builds no JSON document, because it runs for every chunk of every stream. Returns null if `json` is malformed. The
/// event is valid until this thread's next call.
const StreamEvent* parse_event(std::string_view json);

}  // namespace srtctl::bench
