#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "srtctl/base/files.hpp"
#include "srtctl/base/ordered_map.hpp"
#include "srtctl/base/result.hpp"

namespace srtctl {

/// A JSON value that keeps key order, and keeps `2` apart from `2.0`.
class Json {
 public:
  using Array = std::vector<Json>;
  using Object = OrderedMap<Json>;

  Json();
  Json(std::nullptr_t) : Json() {}
  Json(bool value);
  Json(std::int64_t value);
  Json(std::uint64_t value);
  template <std::integral Integer>
  Json(Integer value) : Json(static_cast<std::int64_t>(value)) {}
  Json(double value);
  Json(std::string value);
  Json(std::string_view value) : Json(std::string(value)) {}
  Json(const char* value) : Json(std::string(value)) {}
  Json(Array items);
  Json(Object members);
  template <class T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
  template <class T>
  Json(const std::vector<T>& items) : Json(Array(items.begin(), items.end())) {}

  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(Json other) noexcept;
  ~Json();

  bool is_null() const;
  bool is_bool() const;
  bool is_integer() const;
  bool is_number() const;
  bool is_string() const;
  bool is_array() const;
  bool is_object() const;

  // These accessors return nothing for a value of another type. So code that reads an untrusted document need not check
  // each level.
  std::optional<bool> boolean() const;
  std::optional<std::int64_t> integer() const;
  std::optional<double> number() const;
  const std::string& text() const;
  const Array& items() const;
  const Object& members() const;
  /// Returns a null value if there is no such member.
  const Json& operator[](std::string_view key) const;
  bool contains(std::string_view key) const { return members().contains(key); }

  // If the value has another type, these functions first turn it into an empty array or object.
  Array& edit_items();
  Object& edit_members();
  void push_back(Json item) { edit_items().push_back(std::move(item)); }
  void set(std::string_view key, Json value) { edit_members()[key] = std::move(value); }

  /// Key order does not count; `1` and `1.0` differ.
  bool operator==(const Json& other) const;

 private:
  friend class JsonWriter;
  std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string, Array, Object> value_;
};

/// With `ascii` set and the other members at their defaults, the text is the same as that of Python's json.dumps.
struct JsonStyle {
  int indent = 0;        // 0 writes everything on one line.
  bool compact = false;  // No space after `,` and `:`.
  bool ascii = false;    // Write characters outside ASCII as \u escapes.
  bool sort_keys = false;
  bool allow_nan = false;  // Write NaN and Infinity as Python does, and not as null.
};

/// Bytes that are not UTF-8 are written as U+FFFD.
std::string dump_json(const Json& value, const JsonStyle& style = {});

/// An empty text becomes null.
inline Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

/// Returns the text of a string value, and the JSON of any other value.
std::string text_or_json(const Json& value);

/// Applies `change` to every string that is not a key.
void change_texts(Json& value, const std::function<void(std::string&)>& change);

/// Also accepts Python's NaN and Infinity. If a key is repeated, its last value counts.
Result<Json> parse_json(std::string_view text);

Result<Json> read_json_file(const Path& path);
/// Writes indented JSON with a final newline. The file is replaced in one step.
Result<> write_json_file(const Path& path, const Json& value);

}  // namespace srtctl
