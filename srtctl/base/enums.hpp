#pragma once

// Names of enums that are declared with BOOST_DEFINE_ENUM_CLASS.

#include <boost/describe.hpp>
#include <optional>
#include <string_view>

namespace srtctl {

template <class Enum>
std::string_view name_of(Enum value) {
  return boost::describe::enum_to_string(value, "");
}

template <class Enum>
std::optional<Enum> enum_named(std::string_view name) {
  Enum value{};
  if (boost::describe::enum_from_string(std::string(name).c_str(), value)) return value;
  return std::nullopt;
}

}  // namespace srtctl
