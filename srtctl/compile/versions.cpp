#include "srtctl/compile/versions.hpp"

namespace srtctl::compile {
namespace {

std::string_view leading_digits(std::string_view text) { return text.substr(0, text.find_first_not_of("0123456789")); }

/// Reads `1.2`, `v0.21.0-cu130` or `1.3.0.dev20260614` from the start of `text`.
std::optional<Version> read_version(std::string_view text, std::string_view product, Span place) {
  constexpr std::size_t kDigitsOfADate = 8;
  if (text.starts_with('v')) text.remove_prefix(1);
  Version version{.place = place};
  Words parts;
  for (int& number : version.release) {
    if (!parts.empty() && !text.starts_with('.')) break;
    const std::string_view digits = leading_digits(text.substr(parts.empty() ? 0 : 1));
    if (digits.empty() || digits.size() > kDigitsOfADate) break;
    number = static_cast<int>(*parse_integer(digits));
    text.remove_prefix(digits.size() + (parts.empty() ? 0 : 1));
    parts.emplace_back(digits);
  }
  // A build from a checkout without tags calls itself 0.1.devN, however new it is.
  if (parts.size() < 2 || (parts == Words{"0", "1"} && text.starts_with(".dev"))) return std::nullopt;
  const std::string_view date = text.starts_with(".dev") ? leading_digits(text.substr(4)) : "";
  if (date.size() == kDigitsOfADate) {
    version.nightly = static_cast<int>(*parse_integer(date));
    parts.push_back(fmt::format("dev{}", date));
  }
  version.product = fmt::format("{} {}", product, join(parts, "."));
  return version;
}

}  // namespace

std::optional<Version> image_version(const Job& job, const recipe::Role& role, std::string_view product,
                                     Literals names) {
  const recipe::Recipe& recipe = job.recipe;
  Words paths{role.path("container")};
  if (role.container.empty()) paths = {"model.container", "identity.container.image"};
  for (const std::string& path : paths) {
    const std::string_view given = recipe.tree.at(path).text;
    const std::string_view image = given.substr(given.rfind('/') + 1);
    for (const std::string_view name : names) {
      const std::size_t at = image.rfind(name);
      const std::string_view tag = at == std::string_view::npos ? "" : image.substr(at + name.size());
      // In the name of an imported file, another character takes the colon's place.
      if (tag.empty() || !contains(":+_-", tag.substr(0, 1))) continue;
      if (auto version = read_version(tag.substr(1), product, recipe.at(path))) return version;
    }
  }
  return std::nullopt;
}

std::optional<Version> stated_version(const Job& job, std::string_view product, std::string_view package) {
  const yaml::Node& given = job.recipe.tree["identity"]["frameworks"][package];
  return read_version(given.text, product, given.place());
}

std::optional<Version> dynamo_version(const Job& job, const recipe::Role& role) {
  const recipe::Recipe& recipe = job.recipe;
  const recipe::DynamoSource& source = recipe.dynamo.source;
  if (!recipe.dynamo.install) {
    const auto tagged = image_version(job, role, "Dynamo", {"vllm-runtime", "sglang-runtime", "tensorrtllm-runtime"});
    return tagged ? tagged : stated_version(job, "Dynamo", "dynamo");
  }
  if (!recipe.dynamo.names_a_source())
    return read_version(recipe::kDefaultDynamoRelease, "Dynamo", recipe.at("dynamo"));
  if (!source.wheel.empty()) return read_version(source.wheel, "Dynamo", recipe.at("dynamo.source.wheel"));
  if (!source.rev.empty()) return read_version(source.rev, "Dynamo", recipe.at("dynamo.source.rev"));
  return read_version(source.pypi, "Dynamo", recipe.at("dynamo.source.pypi"));
}

void warn_if_older(Job& job, const std::optional<Version>& version, Since since, std::string_view problem,
                   std::string_view remedy) {
  if (!version) return;
  const bool is_early_nightly =
      version->release == since.release && version->nightly > 0 && version->nightly < since.nightly;
  if (version->release >= since.release && !is_early_nightly) return;
  const std::string message = fmt::format("{} {}", version->product, problem);
  if (find_by(job.lints.items(), message, &Diagnostic::message)) return;
  job.lints.add(Severity::warning, version->place, "version-too-old", message).help(std::string(remedy));
}

}  // namespace srtctl::compile
