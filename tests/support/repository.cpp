#include "tests/support/repository.hpp"

namespace srtctl::test {

Repository::Repository(Workspace& space) : space_(space) {
  space.environment.update({{"GIT_CONFIG_NOSYSTEM", "1"},
                            {"GIT_EDITOR", "true"},
                            {"GIT_AUTHOR_NAME", "test"},
                            {"GIT_AUTHOR_EMAIL", "test@example.invalid"},
                            {"GIT_COMMITTER_NAME", "test"},
                            {"GIT_COMMITTER_EMAIL", "test@example.invalid"}});
  git({"init", "--quiet", "--initial-branch=main", "--template="});
}

std::string Repository::git(const Words& arguments) const {
  Words argv{"git"};
  append(argv, arguments);
  const Outcome done = space_.run(argv);
  if (done.status != 0) throw std::runtime_error(join(argv, " ") + ": " + done.out + done.err);
  return done.out;
}

void Repository::commit(const std::string& message) const {
  git({"add", "--all"});
  git({"commit", "--quiet", "--allow-empty", "--message", message});
}

void Repository::branch_off(const std::string& name) const {
  commit();
  git({"checkout", "--quiet", "-b", name});
}

void Repository::add_example_matrix() const {
  for (const Path name : {".srtctl.yaml", "recipes/matrix", "changelog/perf-changelog.yaml"}) {
    must(make_directories(space_.path(name).parent_path()));
    std::filesystem::copy(source_root() / name, space_.path(name), std::filesystem::copy_options::recursive);
  }
}

}  // namespace srtctl::test
