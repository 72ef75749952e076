#include "srtctl/bench/reply.hpp"

namespace srtctl::bench {
namespace {

constexpr std::size_t kLongestQuote = 400;
constexpr std::size_t kLongestLine = 16 * kMebibyte;
constexpr std::int64_t kSpecialTokens = 4;  // The tokens that a server may add to a prompt.
/// Speculative decoding may accept a whole draft past `max_tokens`.
constexpr int kLongestDraft = 16;
/// An answer that arrives in one piece has one chunk of text, and may have an empty chunk at each end.
constexpr std::size_t kChunksOfOnePiece = 3;
constexpr std::int64_t kMostEmptyChunks = 1000;
constexpr double kLengthTolerance = 0.05;

}  // namespace

bool is_length_off(std::int64_t counted, std::int64_t expected, std::int64_t prompts) {
  const std::int64_t gap = std::abs(counted - expected);
  return gap > kSpecialTokens * prompts && static_cast<double>(gap) > kLengthTolerance * static_cast<double>(expected);
}

std::optional<double> Reply::time_per_token() const {
  if (output_tokens < 2 || came_at_once) return std::nullopt;
  return (last_chunk - first_chunk) / static_cast<double>(output_tokens - 1);
}

std::int64_t ReplyReader::most_tokens() const {
  return std::int64_t{request_.output_tokens} + std::min(request_.output_tokens, kLongestDraft);
}

bool ReplyReader::read(std::string_view bytes, double elapsed) {
  if (status_ != 200) {
    if (unfinished_line_.size() < kLongestQuote) unfinished_line_ += bytes;
    return false;
  }
  const auto before = std::pair(chunks_with_text_, reply_.output_tokens);
  for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
    const std::string_view line = bytes.substr(0, end);
    read_line(unfinished_line_.empty() ? line : unfinished_line_ += line, elapsed);
    unfinished_line_.clear();
    bytes.remove_prefix(end + 1);
  }
  if (unfinished_line_.size() < kLongestLine) unfinished_line_ += bytes;
  return std::pair(chunks_with_text_, reply_.output_tokens) != before;
}

void ReplyReader::read_line(std::string_view line, double elapsed) {
  line = trim(line);
  if (line.empty() || has_heard_enough_) return;
  if (in_error_event_ || line.starts_with("error:")) return blame(Fault::error_event, line);
  if (!line.starts_with("data:")) {
    if (line.starts_with("event:")) in_error_event_ = trim(line.substr(6)) == "error";
    if (is_one_of(line.substr(0, line.find(':')), {"", "event", "id", "retry"})) return;
  } else {
    line = trim(line.substr(5));
  }
  if (line == "[DONE]") has_end_ = has_heard_enough_ = true;
  if (line.empty() || line == "[DONE]") return;
  const StreamEvent* event = parse_event(line);
  if (!event) return blame(Fault::malformed, line);
  if (event->is_error || is_one_of(event->finish_reason, {"abort", "error"})) return blame(Fault::error_event, line);
  read_event(*event, elapsed);
}

void ReplyReader::read_event(const StreamEvent& event, double elapsed) {
  if (!event.text.empty() && ++chunks_with_text_ > most_tokens() + 1) {
    has_heard_enough_ = true;
    return blame(Fault::long_output,
                 fmt::format("the stream went on past the {} tokens that were asked for", request_.output_tokens));
  }
  // An empty chunk counts, because a special token has no text. But an endless run of empty chunks must not count as
  // progress.
  if (event.has_choices && (!event.text.empty() || std::cmp_less(chunks_, most_tokens() + kMostEmptyChunks))) {
    if (chunks_++ == 0) {
      reply_.first_chunk = elapsed;
    } else {
      reply_.gaps.push_back(static_cast<float>(elapsed - reply_.last_chunk));
    }
    reply_.last_chunk = elapsed;
    reply_.text += event.text;
  }
  has_end_ = has_end_ || !event.finish_reason.empty();
  has_usage_ = has_usage_ || event.completion_tokens;
  reply_.output_tokens = event.completion_tokens.value_or(reply_.output_tokens);
  if (event.prompt_tokens) reply_.prompt_tokens = event.prompt_tokens;
  if (event.cached_tokens) reply_.cached_tokens = event.cached_tokens;
  if (event.is_simulated) reply_.is_simulated = true;
}

void ReplyReader::finish(std::string_view transport_error, double elapsed) {
  if (status_ == 200 && transport_error.empty()) read_line(unfinished_line_, elapsed);
  judge(has_heard_enough_ ? "" : transport_error);
  const bool is_one_piece =
      chunks_with_text_ <= 1 && chunks_ <= kChunksOfOnePiece && std::cmp_greater(reply_.output_tokens, chunks_);
  reply_.came_at_once = is_one_piece || reply_.last_chunk == reply_.first_chunk;
  reply_.gaps.shrink_to_fit();
  reply_.text.shrink_to_fit();
  if (reply_.fault == Fault::unfinished) reply_.fault.reset();
}

void ReplyReader::judge(std::string_view transport_error) {
  if (status_ == 0) return blame(Fault::connection, transport_error);
  if (status_ != 200) return blame(Fault::http_status, fmt::format("status {}: {}", status_, trim(unfinished_line_)));
  if (in_error_event_) return blame(Fault::error_event, "event: error");
  if (!transport_error.empty()) return blame(Fault::no_end, fmt::format("the stream broke off: {}", transport_error));
  if (!has_end_) return blame(Fault::no_end, "the stream ended with neither a finish reason nor [DONE]");
  if (chunks_ == 0) return blame(Fault::short_output, "no tokens came");
  if (!has_usage_) return blame(Fault::no_usage, "the server reports no `usage`, so tokens cannot be counted");
  if (reply_.output_tokens < request_.output_tokens) {
    return blame(Fault::short_output,
                 fmt::format("{} of {} tokens came", reply_.output_tokens, request_.output_tokens));
  }
  if (reply_.output_tokens > most_tokens()) {
    return blame(Fault::long_output, fmt::format("the server reports {} tokens where {} were asked for",
                                                 reply_.output_tokens, request_.output_tokens));
  }
  const auto expected = request_.exact_prompt_tokens;
  if (expected && reply_.prompt_tokens && is_length_off(*reply_.prompt_tokens, *expected)) {
    blame(Fault::prompt_length,
          fmt::format("the server counts {} tokens in a prompt of {}", *reply_.prompt_tokens, *expected));
  }
}

void ReplyReader::blame(Fault fault, std::string_view detail) {
  if (reply_.fault != Fault::unfinished) return;
  reply_.fault = fault;
  reply_.error = detail.substr(0, kLongestQuote);
}

}  // namespace srtctl::bench
