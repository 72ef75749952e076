#include "srtctl/job/root_cause.hpp"

#include <set>

#include "srtctl/launch/launcher.hpp"

namespace srtctl::job {
namespace {

bool blames_hardware(const KnownSignature& known) {
  using enum record::Fault;
  return has(std::array{gpu_fault, fabric_fault, driver_fault, driver_too_old, network_fault}, known.kind);
}

Strength strength_of_known(const LogLine& line, const KnownSignature& known) {
  // A warning counts only if it blames hardware, because PyTorch only warns about a GPU that it cannot use. Other
  // warnings say what might go wrong, and not what did.
  if (line.voice < Voice::plain)
    return blames_hardware(known) && known.weight != Weight::echo ? Strength::hint : Strength::none;
  if (known.weight == Weight::decisive) return Strength::decisive;
  if (line.voice != Voice::exception && !line.continues)
    return known.weight == Weight::echo ? Strength::hint : Strength::logged_known;
  if (known.weight == Weight::echo) return line.continues ? Strength::hint : Strength::raised;
  return known.weight == Weight::probe ? Strength::raised_probe : Strength::raised_known;
}

Strength strength_of_unknown(const LogLine& line) {
  if (launch::is_launchers_line(line.text)) {
    const bool tells_only_the_end = contains_any(line.text, {": task", "***"});
    return contains(line.text, "error") && !tells_only_the_end ? Strength::launcher_error : Strength::none;
  }
  if (line.voice == Voice::remark) return Strength::none;
  if (line.voice == Voice::progress || line.continues) return Strength::last_words;
  if (is_a_wrapper(line.message)) return Strength::vague;
  if (is_a_consequence(line.message)) return line.voice == Voice::exception ? Strength::consequence : Strength::vague;
  if (line.voice == Voice::exception) return Strength::raised;
  if (line.voice == Voice::error) return Strength::vague;
  return speaks_of_failure(line) ? Strength::complaint : Strength::last_words;
}

Finding weigh(const LogLine& line, std::span<const plan::Signature> of_site) {
  if (const plan::Signature* own = site_signature(line.text, of_site)) {
    const bool is_weak = line.was_survived || line.voice < Voice::plain;
    return {is_weak ? Strength::hint : Strength::decisive, line.text, *own, is_weak};
  }
  if (line.was_survived) return {};
  if (const KnownSignature* known = program_signature(line.text)) {
    const Strength strength = strength_of_known(line, *known);
    if (strength != Strength::none)
      return {strength, line.text, as_signature(*known), strength == Strength::hint || known->weight == Weight::echo};
  }
  const Strength strength = strength_of_unknown(line);
  return {.strength = strength, .evidence = line.text, .may_be_an_echo = strength < Strength::raised};
}

/// Rust's panics and pydantic's errors give their reason on the next line.
bool is_a_heading(const LogLine& line) {
  return line.message.ends_with(':') || contains(line.message, "validation error");
}

}  // namespace

const plan::Signature* site_signature(std::string_view line, std::span<const plan::Signature> of_site) {
  return find_where(of_site, [&](const plan::Signature& own) { return contains(line, own.text); });
}

plan::Signature as_signature(const KnownSignature& known) {
  return {.kind = record::FaultKind(known.kind).to_text(),
          .retry = std::string(name_of(known.retry)),
          .help = std::string(known.help)};
}

Finding find_root_cause(const std::vector<LogLine>& lines, std::span<const plan::Signature> of_site) {
  Finding best;
  // A dying server repeats one error for each rank and each request.
  std::set<std::pair<Voice, std::string_view>> weighed;
  std::set<std::string_view> have_raised;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (line->voice == Voice::frame) continue;
    if (!line->was_survived && !weighed.emplace(line->voice, line->message).second) continue;
    Finding finding = weigh(*line, of_site);
    const bool is_raised = line->voice == Voice::exception && !line->was_survived;
    // After its first exception, a process often raises more while it cleans up.
    if (is_raised && !have_raised.insert(line->process).second && !finding.signature) continue;
    const bool is_later_words = finding.strength == Strength::last_words && best.strength == Strength::last_words;
    if (finding.strength <= best.strength && !is_later_words) continue;
    best = std::move(finding);
    for (auto next = line + 1; is_a_heading(*line) && next != lines.end() && next->continues && next - line <= 2;
         ++next)
      best.evidence += fmt::format(" {}", trim(next->text.substr(to_lower(next->text).rfind(next->message))));
  }
  return best;
}

Finding find_request_failure(const std::vector<LogLine>& lines, std::span<const plan::Signature> of_site) {
  using enum record::Fault;
  std::set<std::string_view> weighed;
  for (const LogLine& line : lines) {
    if (line.is_of_startup || line.voice < Voice::plain || !weighed.insert(line.message).second) continue;
    if (const plan::Signature* own = site_signature(line.text, of_site)) return {Strength::hint, line.text, *own};
    const KnownSignature* known = speaks_of_failure(line) ? program_signature(line.text) : nullptr;
    if (known && has(std::array{kv_transfer, network_fault, context_too_short, recipe_mismatch}, known->kind))
      return {Strength::hint, line.text, as_signature(*known)};
  }
  return {};
}

bool shows_a_crash(const std::vector<LogLine>& lines) {
  return std::ranges::any_of(lines, [](const LogLine& line) { return line.is_final && !line.was_survived; });
}

}  // namespace srtctl::job
