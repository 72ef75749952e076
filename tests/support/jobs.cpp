#include "tests/support/jobs.hpp"

#include <map>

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
  std::vector<record::Event> found = record::read_events(*this);
  std::erase_if(found, [&](const record::Event& event) { return name_of(event.type) != type; });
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

bool JobFiles::eventually_has_a_point() const {
  const auto has_ended_window = [&] {
    return std::ranges::any_of(list_folder(logs() / "power/windows"), [](const Path& window) {
      return contains(read_file(window).value_or(""), "completed");
    });
  };
  if (!eventually(has_ended_window)) return false;
  // A window counts only once every host has been sampled after its end.
  const double ended = unix_now();
  return eventually([&] {
    const std::string samples = log("power/samples.csv");
    std::map<std::string_view, double> latest;
    for (const std::string_view row : split_lines(samples)) {
      const auto cells = split(row, ',');
      if (const auto time = cells.size() > 4 ? parse_number(cells[1]) : std::nullopt) latest[cells[3]] = *time;
    }
    return std::ranges::all_of(latest, [&](const auto& host) { return host.second > ended; });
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
