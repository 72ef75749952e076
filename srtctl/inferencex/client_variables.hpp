#pragma once

#include <string_view>

namespace srtctl::inferencex {

/// Whether a variable of InferenceX's workflows only tells the client or the eval what to do, or names its results.
bool is_for_the_client(std::string_view variable);

/// Whether such a variable changes with a row's list of concurrencies, and says nothing else about the work.
bool follows_the_points(std::string_view variable);

}  // namespace srtctl::inferencex
