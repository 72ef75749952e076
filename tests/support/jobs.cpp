#include "tests/support/jobs.hpp"

#include "srtctl/bundle/read.hpp"

namespace srtctl::test {

std::string short_recipe() {
  const std::string recipe = must(read_file(source_root() / "recipes/quickstart.yaml"));
  return replace_all(replace_all(recipe, "osl: 1024", "osl: 64\n  num_prompts_mult: 3"), "[4, 16, 64]", "[2, 4]");
}

Words with_edits(Words words, const Words& edits) {
  for (const std::string& edit : edits) append(words, {"--set", edit});
  return words;
}

record::Cause JobFiles::cause() const {
  const record::Verdict found = read_verdict();
  if (!found.cause) throw std::runtime_error("the job has no cause of failure:\n" + own_log());
  return *found.cause;
}

std::vector<record::Event> JobFiles::events_of_type(std::string_view type) const {
  std::vector<record::Event> found = record::parse_events(read_file(events()).value_or(""));
  std::erase_if(found, [&](const record::Event& event) { return event.type != type; });
  return found;
}

Words JobFiles::bundled() const {
  const bundle::Verification found = must(bundle::verify(bundle()));
  EXPECT_TRUE(found.is_intact());
  Words paths;
  for (const bundle::Member& member : found.manifest.members) paths.push_back(member.path);
  return paths;
}

bool JobFiles::eventually_has_event(std::string_view type, std::string_view step) const {
  return eventually([&] {
    return std::ranges::any_of(events_of_type(type),
                               [&](const record::Event& event) { return step.empty() || event.step == step; });
  });
}

bool JobFiles::eventually_has_results(std::size_t count) const {
  return eventually([&] {
    const auto is_complete = [](const Path& window) { return contains(read_file(window).value_or(""), "completed"); };
    return std::cmp_greater_equal(std::ranges::count_if(list_folder(logs() / "power/windows"), is_complete), count);
  });
}

JobFiles only_job(const Path& output_root) {
  std::vector<Path> jobs;
  const bool appeared = eventually([&] {
    jobs = list_folder(output_root);
    std::erase_if(jobs, [](const Path& path) { return path.filename().native().starts_with('.'); });
    return !jobs.empty();
  });
  if (!appeared || jobs.size() != 1) throw std::runtime_error(fmt::format("{} has {} jobs", output_root, jobs.size()));
  return {{jobs[0]}};
}

}  // namespace srtctl::test
