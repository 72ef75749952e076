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

#define SRTCTL_LIST_ENGINE(name) &(name),
constexpr std::array kEngines{SRTCTL_FOR_EACH_ENGINE(SRTCTL_LIST_ENGINE)};

// Registers the engines with recipe/, which is a lower layer and cannot include this folder.
[[maybe_unused]] const bool kEnginesAreKnownToRecipes = [] {
  for (const Engine* engine : kEngines) recipe::add_engine_kind(engine->kind);
  return true;
}();

}  // namespace

const Engine& engine_of(const recipe::Engine& knobs) {
  return **std::ranges::find(kEngines, knobs.type, [](const Engine* engine) { return engine->kind.type; });
}

}  // namespace srtctl::compile
