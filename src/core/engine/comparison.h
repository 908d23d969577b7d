#pragma once

// Compares pairs of kernels on one or many samples of their stimuli.

#include <array>
#include <cstdint>
#include <vector>

#include "engine/job.h"
#include "runtime/executor.h"

namespace repcompare {

// Every distance between predictions is a function of one of these.
enum Quantity { kTvd, kDivergence, kBhattacharyya, kSymmetricKl, kQuantityCount };

enum class Method { kMonteCarlo, kExact, kPaper };

struct Comparison : Job {
  Method method;
  std::int64_t draws;
  std::int64_t readouts;
};

// Where a quantity goes, pairs x samples in column-major order; null if it is not wanted. The
// standard error is written only where something was sampled.
struct Column {
  double* estimate = nullptr;
  double* se = nullptr;
};
using Columns = std::array<Column, kQuantityCount>;

// The arguments must outlive the task.
SampleTask comparison_task(const Comparison& comparison, const Columns& columns,
                           Executor& executor);

}  // namespace repcompare
