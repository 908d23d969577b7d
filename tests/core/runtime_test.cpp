#include <stdexcept>

#include "fixture.h"

namespace repcompare {
namespace {

TEST(Runtime, ATasksExceptionStopsTheOthersAndReachesTheCaller) {
  Executor executor(3, [](double /*done*/) {});
  const auto task = [](Index index) {
    if (index == 2) throw std::domain_error("task");
    while (true) throw_if_cancelled();
  };
  EXPECT_THROW(executor.for_each(5, task), std::domain_error);
}

TEST(Runtime, TheHostSeesProgressInPerCentAndCancelsByThrowing) {
  Executor executor(3, [](double done) {
    if (done == 25) throw std::domain_error("poll");
  });
  executor.expect_units(8);
  executor.report_done(2);
  const auto task = [](Index /*index*/) {
    while (true) throw_if_cancelled();
  };
  EXPECT_THROW(executor.for_each(5, task), std::domain_error);
}

}  // namespace
}  // namespace repcompare
