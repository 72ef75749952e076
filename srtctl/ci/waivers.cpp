#include "srtctl/ci/waivers.hpp"

#include "srtctl/process/git.hpp"

namespace srtctl::ci {

Result<Words> waivers_in_commits(const std::string& base) {
  constexpr std::string_view kTrailer = "no-rerun:";
  const std::string messages = TRY(process::git::ask({"log", "--reverse", "--format=%B", base + "..HEAD"}));
  Words texts;
  bool follows_waiver = false;
  for (const std::string_view written : split_lines(messages)) {
    // A squashed commit indents the original messages, or lists them with bullets.
    const std::size_t start = std::min(written.find_first_not_of(" \t*-"), written.size());
    const std::string_view line = trim(written.substr(start));
    // As in any git trailer, an indented line continues the line above it.
    const bool continues = follows_waiver && !line.empty() && (written[0] == ' ' || written[0] == '\t');
    const bool is_waiver = to_lower(line).starts_with(kTrailer);
    if (is_waiver) {
      texts.emplace_back(trim(line.substr(kTrailer.size())));
    } else if (continues) {
      texts.back() += fmt::format(" {}", line);
    }
    follows_waiver = is_waiver || continues;
  }
  return texts;
}

std::vector<Waiver> read_waivers(const Words& texts, const matrix::Matrix& matrix, Diagnostics& findings) {
  std::vector<Waiver> waivers;
  for (const std::string& text : texts) {
    const std::size_t colon = std::min(text.find(':'), text.size());
    const std::string named = replace_all(replace_all(text.substr(0, colon), ",", " "), "`", "");
    const std::vector<std::string_view> patterns = split_blanks(named);
    Waiver waiver{.reason = std::string(trim(std::string_view(text).substr(std::min(colon + 1, text.size()))))};
    const auto entries = entries_named(matrix, Words(patterns.begin(), patterns.end()), matrix::Wildcards::star);
    if (waiver.reason.empty() || patterns.empty() || !entries) {
      findings
          .warning({}, "bad-waiver", "the waiver `{}` does not count: {}", printable(text),
                   entries ? "it needs keys and a reason" : entries.error().message)
          .help("write `No-rerun: KEY...: REASON`");
      continue;
    }
    for (const yaml::Node* entry : *entries) waiver.keys.push_back(entry->key);
    waivers.push_back(std::move(waiver));
  }
  return waivers;
}

}  // namespace srtctl::ci
