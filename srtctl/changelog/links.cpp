#include "srtctl/changelog/links.hpp"

#include "srtctl/process/git.hpp"

namespace srtctl::changelog {
namespace {

constexpr std::string_view kSite = "https://github.com/";
constexpr std::string_view kPlaceholder = "XXX";

struct LinkParts {
  std::string_view repo;
  std::string_view number;
};

/// Splits the link to a pull request. For any other link, the parts are empty.
LinkParts parts_of(std::string_view link) {
  constexpr std::string_view kPull = "/pull/";
  const std::size_t pull = link.rfind(kPull);
  if (!link.starts_with(kSite) || pull == std::string_view::npos || pull < kSite.size()) return {};
  const std::string_view repo = link.substr(kSite.size(), pull - kSite.size());
  return is_repo_name(repo) ? LinkParts{repo, link.substr(pull + kPull.size())} : LinkParts{};
}

/// Takes the repository that most of the latest links name, since a repository may have been renamed, and one link may
/// be mistyped.
std::string repo_of_links(const File& file) {
  constexpr std::size_t kLatest = 20;
  std::vector<std::string_view> repos;
  for (auto entry = file.entries.rbegin(); entry != file.entries.rend() && repos.size() < kLatest; ++entry) {
    if (const std::string_view repo = parts_of((*entry)["pr-link"].text).repo; !repo.empty()) repos.push_back(repo);
  }
  if (repos.empty()) return "";
  return std::string(
      std::ranges::max(repos, {}, [&](std::string_view repo) { return std::ranges::count(repos, repo); }));
}

std::string repo_of_origin() {
  std::string url = replace_all(process::git::ask({"remote", "get-url", "origin"}).value_or(""), ":", "/");
  if (url.ends_with('/')) url.pop_back();
  if (url.ends_with(".git")) url.erase(url.rfind('.'));
  const std::vector<std::string_view> parts = split(url, '/');
  if (!contains(url, "github") || parts.size() < 3) return "";
  std::string repo = fmt::format("{}/{}", parts[parts.size() - 2], parts.back());
  return is_repo_name(repo) ? repo : "";
}

}  // namespace

bool is_repo_name(std::string_view name) {
  const std::vector<std::string_view> parts = split(name, '/');
  return parts.size() == 2 && !has(parts, "") && is_alphanumeric_or(name, "/._-");
}

std::string Links::own() const {
  if (repo.empty()) return std::string(kPlaceholder);
  return fmt::format("{}{}/pull/{}", kSite, repo, number ? std::to_string(*number) : std::string(kPlaceholder));
}

bool Links::is_canonical(std::string_view link) const {
  const LinkParts parts = parts_of(link);
  return (repo.empty() || parts.repo == repo) && !parts.number.empty() &&
         parts.number.find_first_not_of("0123456789") == std::string_view::npos;
}

bool Links::is_placeholder(std::string_view link) const {
  const LinkParts parts = parts_of(link);
  return link == kPlaceholder || ((repo.empty() || parts.repo == repo) && parts.number == kPlaceholder);
}

bool Links::suits_new_entry(std::string_view link) const {
  return !are_checked || is_placeholder(link) ||
         (is_canonical(link) && (!number || parts_of(link).number == std::to_string(*number)));
}

std::string find_repo(const std::string& given, const File& base) {
  std::string repo = given.empty() ? repo_of_links(base) : given;
  return repo.empty() ? repo_of_origin() : repo;
}

Result<std::string> require_repo(const std::string& given, const File& base) {
  std::string repo = find_repo(given, base);
  if (repo.empty()) return fail("the repository's name is not known").help("give --repo OWNER/NAME");
  return repo;
}

}  // namespace srtctl::changelog
