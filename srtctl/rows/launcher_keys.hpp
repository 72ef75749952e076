#pragma once

#include "srtctl/rows/setting.hpp"

namespace srtctl::rows {

/// How often InferenceX's launcher asks whether a server is up.
constexpr int kLaunchersHealthAttempts = 720;

/// Sets the keys of a bound recipe that InferenceX's launcher sets on every cluster. Returns the variables that go with
/// those keys.
TextMap set_launcher_keys(yaml::Node& recipe, const Setting& setting);

}  // namespace srtctl::rows
