#pragma once

#include <optional>
#include <string>
#include <vector>

#include "srtctl/bench/event.hpp"
#include "srtctl/bench/prompts.hpp"

namespace srtctl::bench {

/// Why a request failed. `unfinished` means that the run was ended before the request was.
BOOST_DEFINE_ENUM_CLASS(Fault, unfinished, connection, http_status, error_event, malformed, no_end, no_usage,
                        short_output, long_output, prompt_length)

/// What came back for one request. Times are in seconds.
struct Reply {
  std::optional<Fault> fault = Fault::unfinished;
  std::string error;
  double started = 0;      // Counted from the start of the run.
  double first_chunk = 0;  // Counted from `started`.
  double last_chunk = 0;
  std::vector<float> gaps;  // The times between chunks.
  std::string text;
  std::int64_t output_tokens = 0;
  std::optional<std::int64_t> prompt_tokens;
  std::optional<std::int64_t> cached_tokens;
  bool is_simulated = false;  // The server says that it is simulated.
  bool came_at_once = false;  // All tokens arrived together, so the time between them is unknown.

  std::string_view error_text() const {
    return fault == Fault::unfinished ? std::string_view("the run ended first") : error;
  }
  /// Returns nothing for an answer that has one token, or that arrived in one piece.
  std::optional<double> time_per_token() const;
};

/// Whether the server's token count for `prompts` prompts differs from ours by more than special tokens can explain.
bool is_length_off(std::int64_t counted, std::int64_t expected, std::int64_t prompts = 1);

/// Reads one streamed response into a Reply, and judges it.
class ReplyReader {
 public:
  ReplyReader(const Request& request, Reply& reply) : request_(request), reply_(reply) {}

  void set_status(int status) { status_ = status; }
  /// `elapsed` counts from the start of the request. Returns true if a token arrived.
  bool read(std::string_view bytes, double elapsed);
  /// Whether the rest of the stream can be ignored, because it has sent `[DONE]` or more tokens than it may.
  bool has_heard_enough() const { return has_heard_enough_; }
  void finish(std::string_view transport_error, double elapsed);

 private:
  void read_line(std::string_view line, double elapsed);
  void read_event(const StreamEvent& event, double elapsed);
  void judge(std::string_view transport_error);
  std::int64_t most_tokens() const;
  /// Records a fault, unless the reply has one already.
  void blame(Fault fault, std::string_view detail);

  const Request& request_;
  Reply& reply_;
  int status_ = 0;
  std::string unfinished_line_;
  std::size_t chunks_ = 0;
  std::int64_t chunks_with_text_ = 0;
  bool has_heard_enough_ = false;
  bool has_usage_ = false;
  bool has_end_ = false;
  bool in_error_event_ = false;
};

}  // namespace srtctl::bench
