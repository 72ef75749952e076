#pragma once

// The values of a master config are copied into rows as they are written. So these checks convert nothing, unlike a
// recipe's field tables: `"8"` is not a number, and `0.3` is not a text.

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::matrix {

enum class Type {
  text,
  name,  // Text that is not empty.
  integer,
  count,  // An integer above 0.
  number,
  boolean,
  mapping,
  list,
  texts,
  counts,
};

enum class Need {
  required,
  optional,   // A null reads as absent.
  defaulted,  // May be absent, but not null.
  forbidden,
};

struct Field {
  std::string_view key;
  Type type = Type::text;
  Need need = Need::optional;
  std::string_view note;  // The choices, separated by spaces, or why the field is forbidden.
};
using FieldTable = std::vector<Field>;

FieldTable operator+(FieldTable table, const FieldTable& more);

/// Reports the faults of one part of a file, each under that part's name.
class Checker {
 public:
  Checker(Diagnostics& diagnostics, std::string subject) : diagnostics_(diagnostics), subject_(std::move(subject)) {}

  /// Checks that `map` is a mapping with those fields and no others. `what` names the mapping in messages, as in "an
  /// item".
  bool fields(const yaml::Node& map, std::string_view what, const FieldTable& table);
  /// Checks the listed fields of a mapping, and allows other fields too.
  bool known_fields(const yaml::Node& map, std::string_view what, const FieldTable& table);
  bool value(const yaml::Node& node, const Field& field);

  template <class... Args>
  Diagnostic& error(const yaml::Node& at, fmt::format_string<Args...> format, Args&&... args) {
    return report(at.place(), "bad-value", fmt::format(format, std::forward<Args>(args)...));
  }

  bool passed() const { return errors_ == 0; }

 private:
  Diagnostic& report(Span span, std::string_view name, const std::string& message);
  bool check_type(const yaml::Node& node, Type type, const Field& field, bool is_item);

  Diagnostics& diagnostics_;
  std::string subject_;
  int errors_ = 0;
};

}  // namespace srtctl::matrix
