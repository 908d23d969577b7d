#pragma once

// Pairs of kernels, to be compared on one or many samples of their stimuli.

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "linalg/matrix.h"
#include "runtime/executor.h"
#include "spectrum/predictive.h"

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

// A job's kernels on one sample. A subset is taken when it is first asked for, which no two threads
// may do at once, and then serves every metric.
class SampledKernels {
 public:
  SampledKernels(const Job& job, const Sample& sample)
      : job_(job), sample_(sample), subsets_(job.kernels.size()) {}

  const Sample& sample() const { return sample_; }
  Index stimuli() const;
  MatrixView operator[](Index kernel);

 private:
  const Job& job_;
  const Sample& sample_;
  std::vector<Eigen::MatrixXd> subsets_;
};

// Compares all pairs on one sample, and reports a unit of work for each. Results are pairs x
// samples in column-major order, and this sample's begin at `offset`.
using SampleTask = std::function<void(SampledKernels& kernels, Index offset)>;

void run_job(const Job& job, const std::vector<Sample>& samples,
             const std::vector<SampleTask>& tasks, Executor& executor);

// Many samples take a thread each; a few run in turn, and share the threads within.
void for_each_sample(Index count, Executor& executor, const std::function<void(Index)>& task);

}  // namespace repcompare
