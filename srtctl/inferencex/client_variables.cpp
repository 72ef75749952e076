#include "srtctl/inferencex/client_variables.hpp"

#include "srtctl/base/text.hpp"

namespace srtctl::inferencex {

bool follows_the_points(std::string_view variable) {
  return is_one_of(variable, {"CONC", "CONC_LIST", "EVAL_CONC", "RESULT_FILENAME", "RECIPE_FINGERPRINT", "EXP_NAME"});
}

bool is_for_the_client(std::string_view variable) {
  // The last two name the row's recipe, whose content is in the plan.
  return follows_the_points(variable) || variable.starts_with("EVAL_") ||
         is_one_of(variable, {"RUN_EVAL", "ISL", "OSL", "RANDOM_RANGE_RATIO", "DURATION", "POWER", "REQUIRE_POWER",
                              "SRT_RECIPE", "CONFIG_FILE"});
}

}  // namespace srtctl::inferencex
