#pragma once

// Pairs of kernels, to be compared on one or many samples of their stimuli.

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "executor.h"
#include "matrix.h"
#include "predictive.h"

namespace repcompare {

struct Sample {
  std::vector<Index> rows, other_rows;  // Empty for all stimuli in their order.
  Readout readout;
  std::uint64_t seed;
};

struct Job {
  std::vector<MatrixView> kernels;  // Symmetric, and of one size.
  std::vector<std::pair<Index, Index>> pairs;
  std::vector<bool> on_other_rows;  // Per kernel: whether it takes Sample::other_rows.

  const std::vector<Index>& rows(Index kernel, const Sample& sample) const {
    return on_other_rows[kernel] ? sample.other_rows : sample.rows;
  }
};

// The kernel of the stimuli `rows`.
Eigen::MatrixXd take_subset(const MatrixView& kernel, const std::vector<Index>& rows);

// Many samples take a thread each; a few run in turn, and share the threads within.
void for_each_sample(Index count, Executor& executor, const std::function<void(Index)>& task);

}  // namespace repcompare
