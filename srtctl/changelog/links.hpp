#pragma once

#include "srtctl/changelog/file.hpp"

namespace srtctl::changelog {

/// Which `pr-link` values a change may use.
struct Links {
  std::string repo;                    // `OWNER/NAME`. Empty: unknown, so any will do.
  std::optional<std::int64_t> number;  // Of the change's pull request. Absent: any will do.
  bool are_checked = true;

  /// The link to the pull request, or a placeholder while that is not known.
  std::string own() const;
  bool is_canonical(std::string_view link) const;
  bool is_placeholder(std::string_view link) const;
  bool suits_new_entry(std::string_view link) const;
};

bool is_repo_name(std::string_view name);

/// `given`, else the repository that the latest links of `base` name, else that of the `origin` remote; else empty.
std::string find_repo(const std::string& given, const File& base);
/// The same, for writing a link.
Result<std::string> require_repo(const std::string& given, const File& base);

}  // namespace srtctl::changelog
