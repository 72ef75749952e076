#include "srtctl/power/prometheus.hpp"

#include <array>

#include "srtctl/base/text.hpp"

namespace srtctl::power {
namespace {

constexpr std::array<bool, 256> kIsNameByte = [] {
  std::array<bool, 256> table{};
  for (const unsigned char c : std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:")) {
    table[c] = true;
  }
  return table;
}();

/// Parses one line, from left to right.
class MetricLine {
 public:
  explicit MetricLine(std::string_view line) : rest_(line) { skip_blanks(); }

  bool is_comment_or_blank() const { return rest_.empty() || rest_[0] == '#'; }

  bool read(Metric& metric, std::vector<Metric::Label>& labels) {
    labels.clear();
    metric = {.name = take_name()};
    if (metric.name.empty()) return false;
    if (take('{')) {
      const char* const start = rest_.data();
      if (!read_labels(labels)) return false;
      metric.label_text = {start, rest_.data()};
      metric.labels = labels;
      if (!take('}')) return false;
    }
    const auto value = parse_number(take_word());
    metric.value = value.value_or(0);
    return value && (rest_.empty() || parse_number(take_word())) && rest_.empty();  // A timestamp may follow.
  }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

  void skip_blanks() {
    while (!rest_.empty() && is_blank(rest_[0])) rest_.remove_prefix(1);
  }

  std::string_view take_front(std::size_t length) {
    const std::string_view front(rest_.data(), length);
    rest_.remove_prefix(length);
    skip_blanks();
    return front;
  }

  bool take(char wanted) { return rest_.starts_with(wanted) && !take_front(1).empty(); }

  std::string_view take_word() { return take_front(std::ranges::find_if(rest_, is_blank) - rest_.begin()); }

  std::string_view take_name() {
    std::size_t length = 0;
    while (length < rest_.size() && kIsNameByte[static_cast<unsigned char>(rest_[length])]) ++length;
    return take_front(length > 0 && rest_[0] >= '0' && rest_[0] <= '9' ? 0 : length);
  }

  std::optional<std::string_view> take_quoted() {
    if (!rest_.starts_with('"')) return std::nullopt;
    for (std::size_t end = 0; (end = rest_.find('"', end + 1)) != std::string_view::npos;) {
      std::size_t backslashes = 0;
      while (rest_[end - 1 - backslashes] == '\\') ++backslashes;
      if (backslashes % 2 == 0) return take_front(end + 1).substr(1, end - 1);
    }
    return std::nullopt;
  }

  bool read_labels(std::vector<Metric::Label>& labels) {
    while (!rest_.starts_with('}')) {
      const std::string_view name = take_name();
      const auto value = !name.empty() && take('=') ? take_quoted() : std::nullopt;
      if (!value) return false;
      labels.push_back({name, *value});
      if (!take(',')) break;
    }
    return true;
  }

  std::string_view rest_;
};

}  // namespace

std::string Metric::label(std::string_view label_name) const {
  const auto found = std::ranges::find(labels, label_name, &Label::name);
  if (found == labels.end()) return {};
  const std::string_view escaped = found->escaped_value;
  if (escaped.find('\\') == std::string_view::npos) return std::string(escaped);
  std::string text;
  for (std::size_t i = 0; i < escaped.size(); ++i) {
    const bool is_escape = escaped[i] == '\\';
    if (is_escape) ++i;
    text += is_escape && escaped[i] == 'n' ? '\n' : escaped[i];
  }
  return text;
}

Result<> parse_metrics(std::string_view page, const std::function<void(const Metric&)>& on_metric) {
  Metric metric;
  std::vector<Metric::Label> labels;
  for (const std::string_view text : split(page, '\n')) {
    MetricLine line(text);
    if (line.is_comment_or_blank()) continue;
    if (!line.read(metric, labels)) return fail("`{}` is not Prometheus text", printable(text.substr(0, 80)));
    on_metric(metric);
  }
  return {};
}

void append_gauge_heading(std::string& page, std::string_view name, std::string_view help) {
  page += fmt::format("# HELP {0} {1}\n# TYPE {0} gauge\n", name, help);
}

void append_metric(std::string& page, std::string_view name, const TextMap& labels, double value) {
  Words pairs;
  for (const auto& [label, text] : labels) {
    pairs.push_back(
        fmt::format("{}=\"{}\"", label, replace_all(replace_all(printable(text), "\\", "\\\\"), "\"", "\\\"")));
  }
  page += fmt::format("{}{{{}}} {}\n", name, join(pairs, ","), value);
}

}  // namespace srtctl::power
