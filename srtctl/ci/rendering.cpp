#include "srtctl/ci/rendering.hpp"

#include "srtctl/matrix/table.hpp"

namespace srtctl::ci {
namespace {

std::string_view status_of(const KeyImpact& key) {
  if (key.presence != Presence::kept) return name_of(key.presence);
  if (key.to_run.empty()) return "changed, needs no run";
  return key.rows.is_empty() ? "same rows, other launch" : "changed";
}

std::string verdict_of(const Review& review, bool passed) {
  const auto to_run = std::ranges::count_if(review.keys, [](const KeyImpact& key) { return !key.to_run.empty(); });
  return fmt::format("{}: {}, {}; {} changed, {} affected{}", passed ? "passed" : "failed",
                     count_of(review.findings.count(Severity::error), "error"),
                     count_of(review.findings.count(Severity::warning), "warning"),
                     count_of(review.changed_recipes, "recipe"), count_of(to_run, "config key"),
                     review.untraced.empty() ? "" : "; " + count_of(review.untraced.size(), "file") + " not traced");
}

std::string describe_sweep(const Review& review) {
  const auto evals = std::ranges::count_if(review.sweep, [](const matrix::Row& row) { return row.is_on("eval-only"); });
  return fmt::format("The sweep will take {}{}.{}", describe_size(review.sweep),
                     evals > 0 ? fmt::format("; evals are {} of the jobs", evals) : "",
                     review.saving.empty() ? "" : " " + review.saving + ".");
}

std::string first_of(const Words& names, std::size_t most, std::string_view separator) {
  const std::string shown = join({names.begin(), names.begin() + std::min(most, names.size())}, separator);
  return names.size() > most ? fmt::format("{}{}and {} more", shown, separator, names.size() - most) : shown;
}

constexpr std::size_t kMostKeysNamed = 5;

std::string describe_waivers(const Review& review) {
  std::string text;
  for (const Waiver& waiver : review.waivers) {
    text += fmt::format("Waived for {} ({}): {}\n", count_of(waiver.keys.size(), "key"),
                        printable(first_of(waiver.keys, kMostKeysNamed, ", ")), printable(waiver.reason));
  }
  return text;
}

std::string indented_lines(Words lines) {
  constexpr std::size_t kMostLines = 20;
  std::ranges::transform(lines, lines.begin(), printable);
  return lines.empty() ? "" : "    " + first_of(lines, kMostLines, "\n    ") + "\n";
}

std::string describe_untraced(const Review& review) {
  if (review.untraced.empty()) return "";
  return "These changed files could not be traced to config keys. Add an entry if a benchmark uses them:\n" +
         indented_lines(review.untraced);
}

constexpr std::string_view kPasteAdvice =
    "Append this to the changelog, after an empty line, or run `srtctl changelog add --from-diff BASE`:";

/// The fence is longer than any run of backticks inside, so a file's text stays text.
std::string fenced(const std::string& text, std::string_view language) {
  std::string fence = "```";
  while (contains(text, fence)) fence += '`';
  return fmt::format("{0}{1}\n{2}{0}\n\n", fence, language, text);
}

Json key_to_json(const KeyImpact& key) {
  return Json::Object{{"key", key.key},
                      {"status", key.presence == Presence::kept ? "changed" : name_of(key.presence)},
                      {"needs_run", !key.to_run.empty()},
                      {"rows_added", key.rows.added},
                      {"rows_removed", key.rows.removed},
                      {"changes", key.changes()}};
}

}  // namespace

std::string render_keys(const std::vector<KeyImpact>& keys) {
  OrderedMap<Words> headings;
  for (const KeyImpact& key : keys) {
    const std::string body = key.presence == Presence::removed ? "" : indented_lines(key.changes());
    headings[body].push_back(fmt::format("{} ({})", printable(key.key), status_of(key)));
  }
  std::string text;
  for (const auto& [body, heading] : headings)
    text += first_of(heading, body.empty() ? heading.size() : kMostKeysNamed, "\n") + "\n" + body + "\n";
  return text;
}

Json to_json(std::vector<KeyImpact> keys) {
  std::ranges::sort(keys, {}, &KeyImpact::key);
  OrderedMap<Words> lists = {{"added", {}}, {"removed", {}}, {"changed", {}}, {"launch_changed", {}}};
  std::size_t added = 0;
  std::size_t removed = 0;
  Json::Array details;
  for (const KeyImpact& key : keys) {
    const std::string_view kind = key.rows.is_empty() ? "launch_changed" : "changed";
    lists[key.presence == Presence::kept ? kind : name_of(key.presence)].push_back(key.key);
    added += key.rows.added;
    removed += key.rows.removed;
    details.push_back(key_to_json(key));
  }
  Json::Object diff{{"identical", added + removed == 0}};
  for (const std::string_view name : {"added", "removed", "changed"}) diff[name] = lists[name];
  diff.update({{"rows_added", added}, {"rows_removed", removed}, {"launch_changed", lists["launch_changed"]}});
  diff["keys"] = std::move(details);
  return diff;
}

std::string render_summary(const Review& review, bool passed) {
  std::string text = render_keys(review.keys);
  for (const std::string& paragraph : {describe_waivers(review), describe_untraced(review)}) {
    if (!paragraph.empty()) text += paragraph + "\n";
  }
  if (review.missing_entry) text += fmt::format("{}\n\n{}\n", kPasteAdvice, format_entry(*review.missing_entry));
  return fmt::format("{}{}\n{}\n", text, describe_sweep(review), verdict_of(review, passed));
}

std::string render_markdown(const Review& review, bool passed) {
  std::string text = fmt::format("## srtctl ci {}\n\n", verdict_of(review, passed));
  if (!review.findings.items().empty()) text += "### Findings\n\n" + fenced(render_text(review.findings), "text");
  if (!review.keys.empty()) text += "### What changes\n\n" + fenced(render_keys(review.keys), "text");
  if (!review.waivers.empty()) text += "### Waivers\n\n" + fenced(describe_waivers(review), "text");
  if (!review.untraced.empty()) text += "### Not traced\n\n" + fenced(describe_untraced(review), "text");
  if (review.missing_entry)
    text += fmt::format("### Changelog\n\n{}\n\n{}", kPasteAdvice, fenced(format_entry(*review.missing_entry), "yaml"));
  text += "### Sweep\n\n" + describe_sweep(review) + "\n\n";
  if (!review.sweep.empty())
    text += "<details><summary>Jobs</summary>\n\n" + fenced(rows_table(review.sweep), "text") + "</details>\n\n";
  if (!review.old_findings.items().empty())
    text += "### Findings that the base has too\n\n" + fenced(render_text(review.old_findings), "text");
  return text;
}

Json to_json(const Review& review, bool passed) {
  Words affected;
  Json::Array keys;
  for (const KeyImpact& key : review.keys) {
    if (!key.to_run.empty()) affected.push_back(key.key);
    keys.push_back(key_to_json(key));
  }
  Json::Array waivers;
  for (const Waiver& waiver : review.waivers)
    waivers.push_back(Json::Object{{"keys", waiver.keys}, {"reason", waiver.reason}});
  return Json::Object{{"passed", passed},
                      {"errors", review.findings.count(Severity::error)},
                      {"warnings", review.findings.count(Severity::warning)},
                      {"diagnostics", to_json(review.findings)},
                      {"old_diagnostics", to_json(review.old_findings)},
                      {"affected", affected},
                      {"keys", std::move(keys)},
                      {"waivers", std::move(waivers)},
                      {"untraced", review.untraced},
                      {"missing_entry", review.missing_entry ? Json(format_entry(*review.missing_entry)) : Json()},
                      {"sweep", Json::Object{{"jobs", review.sweep.size()}, {"gpus", total_gpus(review.sweep)}}}};
}

}  // namespace srtctl::ci
