// Runs each fuzz target briefly in the ordinary suite, with seeded mutations in place of libFuzzer.

#include <random>

#include "srtctl/base/source.hpp"
#include "tests/fuzz/targets/target.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {
namespace {

std::string mutated(const Words& seeds, std::mt19937& random) {
  const Words hard_values{"0", "-1", "2147483647", "9223372036854775807", "1e308", ".nan", "null", "[]", "{}", "''"};
  const auto below = [&](std::size_t bound) { return random() % bound; };
  std::string text = seeds[below(seeds.size())];
  for (std::size_t changes = 1 + below(3); changes > 0; --changes) {
    const std::size_t at = below(text.size() + 1);
    const std::string& other = seeds[below(seeds.size())];
    const std::size_t from = below(other.size() + 1);
    switch (below(5)) {
      case 0:
        text.erase(at, 1 + below(8));
        break;
      case 1:
        text.replace(at, 1, 1, static_cast<char>(below(256)));
        break;
      case 2:
        text.insert(at, other.substr(from, 1 + below(16)));
        break;
      case 3:
        text.insert(line_start(text, at), std::string(split(other.substr(line_start(other, from)), '\n')[0]) + "\n");
        break;
      default:
        if (const std::size_t digit = text.find_first_of("0123456789", at); digit != std::string::npos) {
          text.replace(digit, text.find_first_not_of("0123456789", digit) - digit,
                       hard_values[below(hard_values.size())]);
        }
    }
  }
  return text;
}

Words target_names() {
  Words names;
  for (const auto& [name, target] : fuzz::targets()) names.push_back(name);
  return names;
}

class Fuzzed : public TestWithParam<std::string> {};

}  // namespace

TEST_P(Fuzzed, HoldsItsPropertiesOnTheSeedsAndTheirMutations) {
  const fuzz::Target& target = fuzz::targets().at(GetParam());
  const Words seeds = target.seeds(source_root());
  Words inputs = seeds;
  std::mt19937 random(1);
  for (int round = 0; round < target.rounds; ++round) inputs.push_back(mutated(seeds, random));
  for (const std::string& input : inputs) ASSERT_NO_THROW(target.check(input)) << PrintToString(input);
}

INSTANTIATE_TEST_SUITE_P(Parser, Fuzzed, ValuesIn(target_names()), [](const auto& test) { return test.param; });

}  // namespace srtctl::test
