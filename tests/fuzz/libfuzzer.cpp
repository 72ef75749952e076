// What libFuzzer calls. FUZZ_TARGET names the target, whose seeds are written into the folder FUZZ_SEEDS.

#include "srtctl/base/environment.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace {
const srtctl::fuzz::Target* chosen_target = nullptr;
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int*, char***) {
  using namespace srtctl;
  const std::string wanted = environment_variable("FUZZ_TARGET");
  if (!fuzz::targets().contains(wanted)) {
    if (!wanted.empty()) fmt::print(stderr, "There is no target `{}`. There are:\n", wanted);
    for (const auto& [name, target] : fuzz::targets()) fmt::print("{}\n", name);
    std::exit(wanted.empty() ? 0 : 2);  // NOLINT(concurrency-mt-unsafe)
  }
  chosen_target = &fuzz::targets().at(wanted);
  const Path folder = environment_variable("FUZZ_SEEDS");
  if (folder.empty()) return 0;
  std::filesystem::create_directories(folder);
  int number = 0;
  for (const std::string& seed : chosen_target->seeds(".")) {
    fuzz::require(write_file(folder / fmt::format("seed-{}", ++number), seed).has_value(), "the seeds can be saved");
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  chosen_target->check({bytes, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
