#include "srtctl/base/secrets.hpp"

#include "srtctl/base/text.hpp"

namespace srtctl {

bool is_secret_name(std::string_view name) {
  static constexpr std::string_view kEndings[] = {"_token",      "_secret",      "_password",    "_passwd",
                                                  "_pass",       "_credentials", "_api_key",     "_apikey",
                                                  "_access_key", "_secret_key",  "_private_key", "_access_key_id"};
  // Engines use "token" for a unit of text too.
  static constexpr std::string_view kTextTokens[] = {"_per_token", "_eos_token",  "_bos_token",   "_pad_token",
                                                     "_end_token", "_stop_token", "_first_token", "_start_token"};
  const std::string folded = "_" + replace_all(to_lower(name), "-", "_");
  const auto ends = [&](std::string_view ending) { return folded.ends_with(ending); };
  return std::ranges::any_of(kEndings, ends) && std::ranges::none_of(kTextTokens, ends);
}

bool is_secret(std::string_view name, std::string_view value) {
  constexpr std::size_t kShortestSecret = 6;
  return value.size() >= kShortestSecret && !value.starts_with('$') && is_secret_name(name);
}

}  // namespace srtctl
