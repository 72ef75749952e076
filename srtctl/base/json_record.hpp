#pragma once

// Converts structs and enums to and from JSON, if they are declared with BOOST_DESCRIBE_STRUCT or
// BOOST_DEFINE_ENUM_CLASS. A member's name is its key. Instantiate these templates in one source file for each format.

#include <boost/describe.hpp>
#include <boost/mp11/algorithm.hpp>

#include "srtctl/base/clock.hpp"
#include "srtctl/base/enums.hpp"
#include "srtctl/base/json.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl {
namespace detail {

template <class T, template <class...> class Template>
constexpr bool kIsInstance = false;
template <template <class...> class Template, class... Args>
constexpr bool kIsInstance<Template<Args...>, Template> = true;

template <class T>
using Members = boost::describe::describe_members<T, boost::describe::mod_public>;

template <class T, class... Member>
constexpr bool lists_every_member(boost::mp11::mp_list<Member...>) {
  return requires(T whole) { T{std::move(whole.*Member::pointer)...}; } &&
         !requires(T whole) { T{std::move(whole.*Member::pointer)..., {}}; };
}

/// A member that its struct's description leaves out would silently be reset whenever the struct is stored and read.
template <class T>
constexpr bool kIsDescribedWhole = lists_every_member<T>(boost::mp11::mp_rename<Members<T>, boost::mp11::mp_list>{});

/// A type with a text form of its own.
template <class T>
concept Textual = requires(const T& value) {
  { value.to_text() } -> std::same_as<std::string>;
  { T::from_text(std::string_view{}) } -> std::same_as<T>;
};

}  // namespace detail

template <class T>
Json record_to_json(const T& value) {
  if constexpr (detail::Textual<T>) {
    return value.to_text();
  } else if constexpr (std::is_enum_v<T>) {
    return name_of(value);
  } else if constexpr (std::is_same_v<T, Seconds>) {
    return value.count();
  } else if constexpr (std::is_same_v<T, Path>) {
    return value.native();
  } else if constexpr (detail::kIsInstance<T, std::optional>) {
    return value ? record_to_json(*value) : Json();
  } else if constexpr (detail::kIsInstance<T, std::vector>) {
    return mapped(value, [](const auto& item) { return record_to_json(item); });
  } else if constexpr (detail::kIsInstance<T, OrderedMap>) {
    Json::Object members;
    for (const auto& [key, member] : value) members.append(key, record_to_json(member));
    return members;
  } else if constexpr (boost::describe::has_describe_members<T>::value) {
    static_assert(detail::kIsDescribedWhole<T>, "BOOST_DESCRIBE_STRUCT must list every member, in order");
    Json::Object members;
    boost::mp11::mp_for_each<detail::Members<T>>(
        [&](auto member) { members.append(member.name, record_to_json(value.*member.pointer)); });
    return members;
  } else {
    return Json(value);
  }
}

namespace detail {

// Each of these functions returns false if `json` has the wrong type, and puts the path of the faulty value in `where`.

template <class T>
bool read_record(const Json& json, T& out, std::string& where);

template <class T>
bool read_scalar(const Json& json, T& out) {
  if constexpr (Textual<T>) {
    out = T::from_text(json.text());
    return json.is_string();
  } else if constexpr (std::is_enum_v<T>) {
    const auto value = enum_named<T>(json.text());
    out = value.value_or(out);
    return value.has_value();
  } else if constexpr (std::is_same_v<T, bool>) {
    out = json.boolean().value_or(false);
    return json.is_bool();
  } else if constexpr (std::is_integral_v<T>) {
    out = static_cast<T>(json.integer().value_or(0));
    return json.integer() && std::in_range<T>(*json.integer());
  } else if constexpr (std::is_same_v<T, double> || std::is_same_v<T, Seconds>) {
    out = T(json.number().value_or(0));
    return json.is_number();
  } else {
    out = json.text();
    return json.is_string();
  }
}

template <class T>
bool read_member(std::string_view key, const Json& json, T& out, std::string& where) {
  if (read_record(json, out, where)) return true;
  where = std::string(key) + (where.empty() ? "" : ".") + where;
  return false;
}

template <class T>
bool read_record(const Json& json, T& out, std::string& where) {
  if constexpr (std::is_same_v<T, Json>) {
    out = json;
    return true;
  } else if constexpr (kIsInstance<T, std::optional>) {
    out.reset();
    return json.is_null() || read_record(json, out.emplace(), where);
  } else if constexpr (kIsInstance<T, std::vector>) {
    out.clear();
    return json.is_array() && std::ranges::all_of(json.items(), [&](const Json& item) {
             return read_record(item, out.emplace_back(), where);
           });
  } else if constexpr (kIsInstance<T, OrderedMap>) {
    out = {};
    return json.is_object() && std::ranges::all_of(json.members(), [&](const auto& member) {
             return read_member(member.first, member.second, out.append(member.first, {}), where);
           });
  } else if constexpr (boost::describe::has_describe_members<T>::value) {
    bool read = json.is_object();
    boost::mp11::mp_for_each<Members<T>>([&](auto member) {
      const Json* value = json.members().find(member.name);
      read = read && (!value || read_member(member.name, *value, out.*member.pointer, where));
    });
    return read;
  } else {
    return read_scalar(json, out);
  }
}

}  // namespace detail

/// An absent member keeps its default, and an unknown key is ignored. That lets a format gain keys.
template <class T>
Result<T> record_from_json(const Json& json) {
  T out{};
  std::string where;
  if (detail::read_record(json, out, where)) return out;
  return fail("{} has a value of the wrong kind", where.empty() ? "the document" : "`" + where + "`");
}

/// Reads a file that has one record on each line. A line that holds none is left out.
template <class T>
std::vector<T> read_record_lines(const Path& file) {
  const std::string text = read_file(file).value_or("");
  std::vector<T> records;
  for (const std::string_view line : split_lines(text)) {
    if (auto record = parse_json(line).and_then(record_from_json<T>)) records.push_back(*std::move(record));
  }
  return records;
}

}  // namespace srtctl
