#include "srtctl/bench/event.hpp"

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>

#include "srtctl/base/enums.hpp"

namespace srtctl::bench {
namespace {

BOOST_DEFINE_ENUM_CLASS(Key, other, choices, text, finish_reason, usage, prompt_tokens, completion_tokens,
                        cached_tokens, srtctl_simulated, error, object)

/// This runs for every key of every chunk. So it is inlined whole, and avoids enum_named(), which copies the name.
[[gnu::flatten]] Key key_named(std::string_view name) {
  Key key = Key::other;
  boost::mp11::mp_for_each<boost::describe::describe_enumerators<Key>>([&](auto known) {
    if (name == known.name) key = known.value;
  });
  return key;
}

/// The handler tracks its position in the event by the keys of the open objects.
class EventHandler {
 public:
  using Code = boost::system::error_code;
  using Text = boost::json::string_view;

  static constexpr std::size_t max_object_size = -1;
  static constexpr std::size_t max_array_size = -1;
  static constexpr std::size_t max_key_size = -1;
  static constexpr std::size_t max_string_size = -1;

  StreamEvent event;

  bool on_document_begin(Code&) {
    std::string text = std::move(event.text);
    text.clear();
    event = {.text = std::move(text)};
    depth_ = 0;
    key_.clear();
    section_ = member_ = Key::other;
    return true;
  }

  bool on_object_begin(Code&) {
    if (section_ == Key::choices) event.has_choices = true;
    if (section_ == Key::error) event.is_error = true;
    ++depth_;
    return true;
  }

  bool on_object_end(std::size_t, Code&) {
    --depth_;
    member_ = Key::other;
    return true;
  }

  bool on_key_part(Text part, std::size_t, Code&) {
    key_.append(part.data(), part.size());
    return true;
  }

  bool on_key(Text part, std::size_t, Code&) {
    member_ = key_named(key_.empty() ? std::string_view(part) : key_.append(part.data(), part.size()));
    if (depth_ == 1) section_ = member_;
    key_.clear();
    return true;
  }

  bool on_string_part(Text part, std::size_t, Code&) {
    if (section_ == Key::error || (section_ == Key::object && part == "error")) event.is_error = true;
    if (section_ != Key::choices || depth_ != 2) return true;
    if (member_ == Key::text) event.text.append(part.data(), part.size());
    if (member_ == Key::finish_reason) event.finish_reason.append(part.data(), part.size());
    return true;
  }

  bool on_string(Text part, std::size_t size, Code& code) { return on_string_part(part, size, code); }

  bool on_int64(std::int64_t value, Text, Code&) {
    // An impossible token count is treated as missing, because it would overflow the totals.
    if (section_ != Key::usage || !std::in_range<std::uint32_t>(value)) return true;
    if (member_ == Key::prompt_tokens && depth_ == 2) event.prompt_tokens = value;
    if (member_ == Key::completion_tokens && depth_ == 2) event.completion_tokens = value;
    if (member_ == Key::cached_tokens) event.cached_tokens = value;
    if (member_ == Key::srtctl_simulated) event.is_simulated = true;
    return true;
  }

  bool on_document_end(Code&) { return true; }
  bool on_array_begin(Code&) { return true; }
  bool on_array_end(std::size_t, Code&) { return true; }
  bool on_number_part(Text, Code&) { return true; }
  bool on_uint64(std::uint64_t, Text, Code&) { return true; }
  bool on_double(double, Text, Code&) { return true; }
  bool on_bool(bool, Code&) { return true; }
  bool on_null(Code&) { return true; }
  bool on_comment_part(Text, Code&) { return true; }
  bool on_comment(Text, Code&) { return true; }

 private:
  int depth_ = 0;
  std::string key_;
  Key section_ = Key::other;  // The top-level key.
  Key member_ = Key::other;   // The innermost key.
};

}  // namespace

const StreamEvent* parse_event(std::string_view json) {
  // Invalid UTF-8 is allowed, because a chunk may end inside a character.
  thread_local boost::json::basic_parser<EventHandler> parser(boost::json::parse_options{.allow_invalid_utf8 = true});
  boost::system::error_code error;
  parser.reset();
  const std::size_t used = parser.write_some(false, json.data(), json.size(), error);
  return error || used != json.size() ? nullptr : &parser.handler().event;
}

}  // namespace srtctl::bench
