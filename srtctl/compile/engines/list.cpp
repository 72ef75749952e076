#include "srtctl/compile/engines/engine.hpp"

namespace srtctl::compile {

// Every engine, in the order of the manual.
#define SRTCTL_FOR_EACH_ENGINE(ENGINE) \
  ENGINE(kSglang)                      \
  ENGINE(kTrtllm)                      \
  ENGINE(kAtom)                        \
  ENGINE(kVllm)                        \
  ENGINE(kMocker)                      \
  ENGINE(kTilert)                      \
  ENGINE(kTokenspeed)                  \
  ENGINE(kCustomEngine)

#define SRTCTL_DECLARE_ENGINE(name) extern const Engine name;
SRTCTL_FOR_EACH_ENGINE(SRTCTL_DECLARE_ENGINE)

namespace {

std::vector<const Engine*> known_engines;

#define SRTCTL_ADD_ENGINE(name) add_engine(name);
[[maybe_unused]] const bool kEnginesAreAdded = [] {
  SRTCTL_FOR_EACH_ENGINE(SRTCTL_ADD_ENGINE)
  return true;
}();

}  // namespace

void add_engine(const Engine& engine) {
  known_engines.push_back(&engine);
  // recipe/ is a lower layer, so it cannot include this folder.
  recipe::add_engine_kind(engine.kind);
}

const Engine& engine_of(const recipe::Engine& knobs) {
  return **std::ranges::find(known_engines, knobs.type, [](const Engine* engine) { return engine->kind.type; });
}

}  // namespace srtctl::compile
