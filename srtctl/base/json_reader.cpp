#include <boost/json/basic_parser_impl.hpp>
#include <charconv>
#include <limits>
#include <unordered_map>

#include "srtctl/base/json.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl {
namespace {

constexpr std::size_t kDeepestJson = 200;

/// A strict parser refuses Python's words for NaN and infinity, so each word is passed through it as a special string.
struct NonFinite {
  std::string_view word;
  std::string_view carrier;
  double value;
};
constexpr std::string_view kCarrierMark{"\0srtctl:", 8};
constexpr NonFinite kNonFinite[] = {
    {"NaN", R"("\u0000srtctl:NaN")", std::numeric_limits<double>::quiet_NaN()},
    {"Infinity", R"("\u0000srtctl:Infinity")", std::numeric_limits<double>::infinity()},
    {"-Infinity", R"("\u0000srtctl:-Infinity")", -std::numeric_limits<double>::infinity()},
};

std::string with_non_finite_quoted(std::string_view text) {
  std::string out;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto is_here = [&](const NonFinite& constant) {
      return !quoted && text.substr(i).starts_with(constant.word);
    };
    if (const NonFinite* found = find_where(kNonFinite, is_here)) {
      out += found->carrier;
      i += found->word.size() - 1;
      continue;
    }
    out += text[i];
    if (text[i] == '"') quoted = !quoted;
    if (text[i] == '\\' && i + 1 < text.size()) out += text[++i];
  }
  return out;
}

/// Builds a value from the events of Boost.JSON's parser, which hands over a text with escapes in several parts.
class JsonBuilder {
 public:
  using Code = boost::system::error_code;
  using Text = boost::json::string_view;

  static constexpr std::size_t max_object_size = -1;
  static constexpr std::size_t max_array_size = -1;
  static constexpr std::size_t max_key_size = -1;
  static constexpr std::size_t max_string_size = -1;

  bool on_null(Code&) { return add(nullptr); }
  bool on_bool(bool value, Code&) { return add(value); }
  bool on_int64(std::int64_t value, Text, Code&) { return add(value); }
  bool on_uint64(std::uint64_t value, Text, Code&) { return add(value); }

  /// Boost's `value` may be wrong in its last digit, so the text is parsed again. `value` is used only if the number is
  /// out of range.
  bool on_double(double value, Text last_part, Code&) {
    keep(last_part);
    std::from_chars(parts_.data(), parts_.data() + parts_.size(), value);
    return add(value);
  }

  bool on_string(Text last_part, std::size_t, Code&) {
    keep(last_part);
    if (parts_.starts_with(kCarrierMark)) {
      if (const auto* constant = find_by(kNonFinite, parts_.substr(kCarrierMark.size()), &NonFinite::word))
        return add(constant->value);
    }
    return add(parts_);
  }

  bool on_key(Text last_part, std::size_t, Code&) {
    keep(last_part);
    open_.back().key = parts_;
    parts_.clear();
    return true;
  }

  bool on_number_part(Text part, Code&) { return keep(part); }
  bool on_string_part(Text part, std::size_t, Code&) { return keep(part); }
  bool on_key_part(Text part, std::size_t, Code&) { return keep(part); }

  bool on_array_begin(Code&) { return open(Json::Array{}); }
  bool on_object_begin(Code&) { return open(Json::Object{}); }
  bool on_array_end(std::size_t, Code&) { return close(); }
  bool on_object_end(std::size_t, Code&) { return close(); }

  bool on_document_begin(Code&) { return true; }
  bool on_document_end(Code&) { return true; }
  bool on_comment_part(Text, Code&) { return true; }
  bool on_comment(Text, Code&) { return true; }

  Json take() { return std::move(root_); }

 private:
  struct Container {
    Json value;
    std::string key;
    // An index of the keys, kept only for objects that are too large to search.
    std::unordered_map<std::string, std::size_t> positions;
  };

  bool keep(Text part) {
    parts_.append(part.data(), part.size());
    return true;
  }

  bool open(Json container) {
    open_.push_back({std::move(container)});
    return true;
  }

  bool close() {
    Json finished = std::move(open_.back().value);
    open_.pop_back();
    return add(std::move(finished));
  }

  bool add(Json value) {
    parts_.clear();
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (open_.back().value.is_array()) {
      open_.back().value.push_back(std::move(value));
    } else {
      member(open_.back()) = std::move(value);
    }
    return true;
  }

  static Json& member(Container& object) {
    constexpr std::size_t kLargeObject = 32;
    Json::Object& members = object.value.edit_members();
    if (members.size() < kLargeObject) return members[object.key];
    if (object.positions.empty()) {
      for (const auto& entry : members) object.positions.emplace(entry.first, object.positions.size());
    }
    const auto [position, is_new] = object.positions.emplace(object.key, members.size());
    if (is_new) return members.append(std::move(object.key), {});
    return (members.begin() + static_cast<std::ptrdiff_t>(position->second))->second;
  }

  std::vector<Container> open_;
  Json root_;
  std::string parts_;  // The parts so far of the text, key or number that is being read.
};

Result<Json> parse_strict_json(std::string_view text) {
  boost::json::parse_options options;
  options.max_depth = kDeepestJson;
  boost::json::basic_parser<JsonBuilder> parser(options);
  boost::system::error_code error;
  const std::size_t used = parser.write_some(false, text.data(), text.size(), error);
  if (!error && used == text.size()) return parser.handler().take();
  if (error == boost::json::error::too_deep) return fail("it is nested more than {} levels deep", kDeepestJson);
  const std::string_view before = text.substr(0, used);
  return fail("{} at line {}, column {}", error ? error.message() : "more text follows the value",
              std::ranges::count(before, '\n') + 1, count_characters(before.substr(before.rfind('\n') + 1)) + 1);
}

}  // namespace

Result<Json> parse_json(std::string_view text) {
  text = without_bom(text);
  auto value = parse_strict_json(text);
  if (value || !(contains(text, "NaN") || contains(text, "Infinity"))) return value;
  return parse_strict_json(with_non_finite_quoted(text));
}

}  // namespace srtctl
