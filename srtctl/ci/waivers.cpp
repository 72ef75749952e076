#include "srtctl/ci/waivers.hpp"

#include "srtctl/process/git.hpp"

namespace srtctl::ci {

Result<Words> waivers_in_commits(const std::string& base) {
  constexpr std::string_view kTrailer = "no-rerun:";
  const std::string messages = TRY(process::git::ask({"log", "--reverse", "--format=%B", base + "..HEAD"}));
  Words texts;
  for (const std::string_view line : split_lines(messages)) {
    if (to_lower(line).starts_with(kTrailer)) texts.emplace_back(trim(line.substr(kTrailer.size())));
  }
  return texts;
}

std::vector<Waiver> read_waivers(const Words& texts, const matrix::Matrix& matrix, Diagnostics& findings) {
  std::vector<Waiver> waivers;
  for (const std::string& text : texts) {
    const std::size_t colon = std::min(text.find(':'), text.size());
    const std::string named = replace_all(text.substr(0, colon), ",", " ");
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
