#include "srtctl/changelog/driver.hpp"

#include "srtctl/base/shell.hpp"
#include "srtctl/process/child.hpp"
#include "srtctl/process/git.hpp"

namespace srtctl::changelog {
namespace {

Result<Source> read_side(const Path& file, std::string name) {
  std::string text = TRY(read_file(file, yaml::kMaxBytes));
  return Source{std::move(name), std::move(text)};
}

Result<> merge_sides(const DriverFiles& files, bool ours_is_main, Links links, Diagnostics& faults) {
  const File main = read_changelog(TRY(read_side(ours_is_main ? files.ours : files.theirs, "main's changelog")));
  Source base = TRY(read_side(files.base, "the base's changelog"));
  Source head = TRY(read_side(ours_is_main ? files.theirs : files.ours, "the branch's changelog"));
  Change branch = Change::read(std::move(base), std::move(head));
  links.are_checked = links.number.has_value();
  if (links.number) links.repo = TRY(require_repo(links.repo, branch.base));
  return replace_content(files.ours, TRY(merge_into(main, std::move(branch), links, Strictness::forgiving, faults)));
}

}  // namespace

bool ours_is_upstream() {
  return process::git::is_rebasing() ||
         is_one_of(process::git::ask({"branch", "--show-current"}).value_or(""), {"main", "master"});
}

Result<> run_driver(const DriverFiles& files, bool ours_is_main, Links links, Diagnostics& faults) {
  Result<> merged = merge_sides(files, ours_is_main, std::move(links), faults);
  if (!merged) TRY(process::git::merge_file(files.base, files.ours, files.theirs));
  return merged;
}

Result<Path> install_driver(const Path& changelog) {
  const std::string program = process::find_program("srtctl") ? "srtctl" : shell_quote(own_executable().native());
  TRY(process::git::ask({"config", "merge.perf-changelog.driver",
                         replace_all(program, "%", "%%") + " changelog merge --driver %O %A %B"}));
  Path attributes = changelog.parent_path() / ".gitattributes";
  if (TRY(process::git::ask({"check-attr", "merge", "--", changelog})).ends_with(": perf-changelog")) return attributes;
  std::string text = path_exists(attributes) ? TRY(read_file(attributes)) : "";
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  const std::string name = replace_all(changelog.filename().native(), " ", "[[:space:]]");
  TRY(replace_content(attributes, fmt::format("{}/{} merge=perf-changelog\n", text, name)));
  return attributes;
}

}  // namespace srtctl::changelog
