#pragma once

#include "tests/support/jobs.hpp"
#include "tests/support/lab.hpp"

namespace srtctl::test {

/// Puts the stand-ins for Dynamo into the lab's image. The stand-in engine first runs the Python code `before_engine`.
void install_stand_in_dynamo(const Lab& lab, std::string_view before_engine = "");

/// Returns a recipe that runs in the lab without --simulate, and puts the recipe's weights, image and stand-ins in
/// place.
std::string prepare_container_job(const Lab& lab);

/// A lab of three nodes in which that recipe is `recipe.yaml`. `job_` is the first job that is submitted. The
/// stand-in engine first runs the Python code in its variable `AT_START`.
class ContainerJobTest : public LabTest {
 protected:
  void prepare() override;

  std::optional<Lab> lab_;
  JobFiles job_;
};

}  // namespace srtctl::test
