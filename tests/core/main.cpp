// Runs all tests once with each instruction set that this processor has.

#include <gtest/gtest.h>

#include "linalg/tuned.h"

namespace {

class EachInstructionSet : public testing::EmptyTestEventListener {
  void OnTestIterationStart(const testing::UnitTest& /*tests*/, int iteration) override {
    repcompare::tuned::use_instruction_set(repcompare::tuned::instruction_sets()[iteration]);
  }
};

}  // namespace

int main(int count, char** arguments) {
  testing::InitGoogleTest(&count, arguments);
  testing::GTEST_FLAG(repeat) = static_cast<int>(repcompare::tuned::instruction_sets().size());
  testing::UnitTest::GetInstance()->listeners().Append(new EachInstructionSet);
  return RUN_ALL_TESTS();
}
