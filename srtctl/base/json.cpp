#include "srtctl/base/json.hpp"

#include "srtctl/base/text.hpp"

namespace srtctl {
namespace {

template <class T, class Variant>
const T& held_or_empty(const Variant& value) {
  static const T kEmpty;
  const T* held = std::get_if<T>(&value);
  return held ? *held : kEmpty;
}

}  // namespace

Json::Json() = default;
Json::Json(bool value) : value_(value) {}
Json::Json(std::int64_t value) : value_(value) {}
Json::Json(std::uint64_t value) : value_(value) {
  if (std::in_range<std::int64_t>(value)) value_ = static_cast<std::int64_t>(value);
}
Json::Json(double value) : value_(value) {}
Json::Json(std::string value) : value_(std::move(value)) {}
Json::Json(Array items) : value_(std::move(items)) {}
Json::Json(Object members) : value_(std::move(members)) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json::~Json() = default;

Json& Json::operator=(Json other) noexcept {
  value_ = std::move(other.value_);
  return *this;
}

bool Json::is_null() const { return std::holds_alternative<std::nullptr_t>(value_); }
bool Json::is_bool() const { return std::holds_alternative<bool>(value_); }
bool Json::is_integer() const {
  return std::holds_alternative<std::int64_t>(value_) || std::holds_alternative<std::uint64_t>(value_);
}
bool Json::is_number() const { return is_integer() || std::holds_alternative<double>(value_); }
bool Json::is_string() const { return std::holds_alternative<std::string>(value_); }
bool Json::is_array() const { return std::holds_alternative<Array>(value_); }
bool Json::is_object() const { return std::holds_alternative<Object>(value_); }

std::optional<bool> Json::boolean() const {
  if (const auto* value = std::get_if<bool>(&value_)) return *value;
  return std::nullopt;
}

std::optional<std::int64_t> Json::integer() const {
  if (const auto* value = std::get_if<std::int64_t>(&value_)) return *value;
  return std::nullopt;
}

std::optional<double> Json::number() const {
  if (const auto* value = std::get_if<double>(&value_)) return *value;
  if (const auto* value = std::get_if<std::int64_t>(&value_)) return static_cast<double>(*value);
  if (const auto* value = std::get_if<std::uint64_t>(&value_)) return static_cast<double>(*value);
  return std::nullopt;
}

const std::string& Json::text() const { return held_or_empty<std::string>(value_); }
const Json::Array& Json::items() const { return held_or_empty<Array>(value_); }
const Json::Object& Json::members() const { return held_or_empty<Object>(value_); }

const Json& Json::operator[](std::string_view key) const {
  static const Json kNull;
  const Json* member = members().find(key);
  return member ? *member : kNull;
}

Json::Array& Json::edit_items() { return is_array() ? std::get<Array>(value_) : value_.emplace<Array>(); }
Json::Object& Json::edit_members() { return is_object() ? std::get<Object>(value_) : value_.emplace<Object>(); }

bool Json::operator==(const Json& other) const {
  if (!is_object() || !other.is_object()) return value_ == other.value_;
  if (members().size() != other.members().size()) return false;
  auto twin = other.members().begin();
  for (const auto& [key, value] : members()) {
    const Json* counterpart = twin->first == key ? &twin->second : other.members().find(key);
    if (!counterpart || !(*counterpart == value)) return false;
    ++twin;
  }
  return true;
}

std::string text_or_json(const Json& value) { return value.is_string() ? value.text() : dump_json(value); }

void change_texts(Json& value, const std::function<void(std::string&)>& change) {
  if (value.is_string()) {
    std::string text = value.text();
    change(text);
    value = std::move(text);
  } else if (value.is_array()) {
    for (Json& item : value.edit_items()) change_texts(item, change);
  } else if (value.is_object()) {
    for (auto& [key, member] : value.edit_members()) change_texts(member, change);
  }
}

Result<Json> read_json_file(const Path& path) {
  const std::string text = TRY(read_file(path));
  auto value = parse_json(text);
  if (!value && trim(text).empty()) return fail("{} is empty", path);
  if (!value) return fail("{} is not JSON: {}", path, value.error().message);
  return value;
}

Result<> write_json_file(const Path& path, const Json& value) {
  return write_file(path, dump_json(value, {.indent = 2}) + "\n");
}

}  // namespace srtctl
