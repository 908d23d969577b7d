#include "engine/job.h"

#include <algorithm>

namespace repcompare {
namespace {

Eigen::MatrixXd take_subset(const MatrixView& kernel, const std::vector<Index>& rows) {
  const auto size = static_cast<Index>(rows.size());
  Eigen::MatrixXd subset(size, size);
  for (Index j = 0; j < size; ++j) {
    const auto column = kernel.col(rows[j]);
    // A subset of a large kernel lies all over the memory, so ask for the next column early.
    const double* ahead = kernel.col(rows[std::min(j + 1, size - 1)]).data();
    for (Index i = j; i < size; ++i) {
      __builtin_prefetch(ahead + rows[i]);
      subset(i, j) = subset(j, i) = column[rows[i]];
    }
  }
  return subset;
}

}  // namespace

Index SampledKernels::stimuli() const {
  return sample_.rows.empty() ? job_.kernels[0].rows() : static_cast<Index>(sample_.rows.size());
}

MatrixView SampledKernels::operator[](Index kernel) {
  if (sample_.rows.empty()) return job_.kernels[kernel];
  Eigen::MatrixXd& subset = subsets_[kernel];
  if (subset.size() == 0) subset = take_subset(job_.kernels[kernel], job_.rows(kernel, sample_));
  return {subset.data(), subset.rows(), subset.cols()};
}

void run_job(const Job& job, const std::vector<Sample>& samples,
             const std::vector<SampleTask>& tasks, Executor& executor) {
  for_each_sample(static_cast<Index>(samples.size()), executor, [&](Index index) {
    SampledKernels kernels(job, samples[index]);
    for (const SampleTask& task : tasks)
      task(kernels, index * static_cast<Index>(job.pairs.size()));
  });
}

void for_each_sample(Index count, Executor& executor, const std::function<void(Index)>& task) {
  if (count >= 4 * static_cast<Index>(executor.threads())) return executor.for_each(count, task);
  for (Index index = 0; index < count; ++index) task(index);
}

}  // namespace repcompare
