#include <limits>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "srtctl/base/json.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl {
namespace {

constexpr std::size_t kDeepestJson = 200;

/// Python's spellings, and the strings that carry them through a strict parser.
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
    const auto* found = std::ranges::find_if(
        kNonFinite, [&](const NonFinite& constant) { return !quoted && text.substr(i).starts_with(constant.word); });
    if (found != std::end(kNonFinite)) {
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

class JsonBuilder {
 public:
  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string&) { return add(value); }
  bool binary(nlohmann::json::binary_t&) { return false; }

  bool string(std::string& value) {
    if (value.starts_with(kCarrierMark)) {
      for (const NonFinite& constant : kNonFinite) {
        if (value.substr(kCarrierMark.size()) == constant.word) return add(constant.value);
      }
    }
    return add(std::move(value));
  }

  bool start_array(std::size_t) { return open(Json::Array{}); }
  bool start_object(std::size_t) { return open(Json::Object{}); }
  bool end_array() { return close(); }
  bool end_object() { return close(); }

  bool key(std::string& name) {
    open_.back().key = std::move(name);
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const nlohmann::json::exception& error) {
    const std::string_view text = error.what();
    problem_ = printable(text.substr(text.find("] ") + 2, 200));
    return false;
  }

  Result<Json> take(bool parsed) {
    if (!parsed) return fail("{}", problem_);
    return std::move(root_);
  }

 private:
  struct Container {
    Json value;
    std::string key;
    std::unordered_map<std::string, std::size_t> positions;  // Only for objects too large to search.
  };

  bool open(Json container) {
    if (open_.size() == kDeepestJson) {
      problem_ = fmt::format("it is nested more than {} levels deep", kDeepestJson);
      return false;
    }
    open_.push_back({std::move(container)});
    return true;
  }

  bool close() {
    Json finished = std::move(open_.back().value);
    open_.pop_back();
    return add(std::move(finished));
  }

  bool add(Json value) {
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
  std::string problem_;
};

Result<Json> parse_strict_json(std::string_view text) {
  JsonBuilder builder;
  return builder.take(nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder));
}

}  // namespace

Result<Json> parse_json(std::string_view text) {
  auto value = parse_strict_json(text);
  if (value || !(contains(text, "NaN") || contains(text, "Infinity"))) return value;
  return parse_strict_json(with_non_finite_quoted(text));
}

}  // namespace srtctl
