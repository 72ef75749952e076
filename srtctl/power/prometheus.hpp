#pragma once

// Prometheus's text format, read and written.

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "srtctl/base/ordered_map.hpp"
#include "srtctl/base/result.hpp"

namespace srtctl::power {

/// One line of a page. It points into the page, and is valid during the call that hands it over.
struct Metric {
  struct Label {
    std::string_view name;
    std::string_view escaped_value;
  };

  std::string_view name;
  std::string_view label_text;  // Between the braces.
  std::span<const Label> labels;
  double value = 0;

  /// Empty if it is absent.
  std::string label(std::string_view label_name) const;
};

/// Stops at the first line that breaks the syntax.
Result<> parse_metrics(std::string_view page, const std::function<void(const Metric&)>& on_metric);

/// Starts a family of gauges, whose lines must follow it.
void append_gauge_heading(std::string& page, std::string_view name, std::string_view help);
void append_metric(std::string& page, std::string_view name, const TextMap& labels, double value);

}  // namespace srtctl::power
