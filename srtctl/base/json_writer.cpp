#include <boost/locale/utf.hpp>
#include <cmath>

#include "srtctl/base/json.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl {

class JsonWriter {
 public:
  explicit JsonWriter(const JsonStyle& style) : style_(style) {}

  void write(const Json& value) {
    std::visit([this](const auto& held) { write_held(held); }, value.value_);
  }
  std::string take() { return std::move(out_); }

 private:
  void write_held(std::nullptr_t) { out_ += "null"; }
  void write_held(bool value) { out_ += value ? "true" : "false"; }
  void write_held(std::int64_t value) { out_ += fmt::format_int(value).c_str(); }
  void write_held(std::uint64_t value) { out_ += fmt::format_int(value).c_str(); }

  void write_held(double value) {
    if (std::isfinite(value)) {
      out_ += format_float(value);
    } else if (!style_.allow_nan) {
      out_ += "null";
    } else if (std::isnan(value)) {
      out_ += "NaN";
    } else {
      out_ += value > 0 ? "Infinity" : "-Infinity";
    }
  }

  void write_held(const std::string& value) {
    out_ += '"';
    for (std::string_view rest = value; !rest.empty();) {
      const auto special = std::ranges::find_if(rest, [](char c) {
        return static_cast<unsigned char>(c) < 0x20 || static_cast<unsigned char>(c) > 0x7E || c == '"' || c == '\\';
      });
      out_.append(rest.begin(), special);
      rest.remove_prefix(special - rest.begin());
      if (!rest.empty()) rest.remove_prefix(write_special(rest));
    }
    out_ += '"';
  }

  /// Writes the character that starts `text`, and returns its length.
  std::size_t write_special(std::string_view text) {
    const std::size_t length = utf8_sequence_length(text);
    const std::string_view character = length == 0 ? "\uFFFD" : text.substr(0, length);
    const char* start = character.data();
    const auto code = boost::locale::utf::utf_traits<char>::decode_valid(start);
    if (const std::size_t at = std::string_view("\"\\\b\f\n\r\t").find(text[0]); at != std::string_view::npos) {
      out_ += {'\\', "\"\\bfnrt"[at]};
    } else if (code >= 0x20 && !style_.ascii) {
      out_ += character;
    } else if (code < 0x10000) {
      out_ += fmt::format("\\u{:04x}", code);
    } else {
      out_ += fmt::format("\\u{:04x}\\u{:04x}", 0xD800 + ((code - 0x10000) >> 10), 0xDC00 + (code & 0x3FF));
    }
    return std::max<std::size_t>(length, 1);
  }

  void write_held(const Json::Array& items) {
    write_list("[]", items, [this](const Json& item) { write(item); });
  }

  void write_held(const Json::Object& members) {
    const auto write_member = [this](const Json::Object::Entry& member) {
      write_held(member.first);
      out_ += style_.compact ? ":" : ": ";
      write(member.second);
    };
    if (!style_.sort_keys) return write_list("{}", members, write_member);
    std::vector<std::reference_wrapper<const Json::Object::Entry>> sorted(members.begin(), members.end());
    std::ranges::sort(sorted, [](const auto& a, const auto& b) { return a.get().first < b.get().first; });
    write_list("{}", sorted, write_member);
  }

  void write_list(std::string_view brackets, const auto& entries, const auto& write_entry) {
    out_ += brackets[0];
    ++depth_;
    bool first = true;
    for (const auto& entry : entries) {
      if (!std::exchange(first, false)) out_ += style_.compact || style_.indent > 0 ? "," : ", ";
      break_line();
      write_entry(entry);
    }
    --depth_;
    if (!first) break_line();
    out_ += brackets[1];
  }

  void break_line() {
    if (style_.indent > 0) out_.append("\n").append(depth_ * style_.indent, ' ');
  }

  JsonStyle style_;
  std::string out_;
  std::size_t depth_ = 0;
};

std::string dump_json(const Json& value, const JsonStyle& style) {
  JsonWriter writer(style);
  writer.write(value);
  return writer.take();
}

}  // namespace srtctl
