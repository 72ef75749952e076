#pragma once

#include "srtctl/changelog/file.hpp"

namespace srtctl::changelog {

/// Which `pr-link` values a change may use.
struct Links {
  std::string repo;                    // `OWNER/NAME`. If it is empty, any repository is allowed.
  std::optional<std::int64_t> number;  // The pull request's number. If it is absent, any number is allowed.
  bool are_checked = true;

  /// The link to the pull request, or a placeholder while that is not known.
  std::string own() const;
  bool is_canonical(std::string_view link) const;
  bool is_placeholder(std::string_view link) const;
  bool suits_new_entry(std::string_view link) const;
};

bool is_repo_name(std::string_view name);

/// Returns the first that exists of `given`, the repository that the latest links of `base` name, and the repository of
/// the `origin` remote. The result may be empty.
std::string find_repo(const std::string& given, const File& base);
/// Like find_repo(), but fails if the repository is unknown.
Result<std::string> require_repo(const std::string& given, const File& base);

}  // namespace srtctl::changelog
