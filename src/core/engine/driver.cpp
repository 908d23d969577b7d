#include "engine/driver.h"

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <utility>

#include "linalg/constants.h"
#include "linalg/tuned.h"
#include "metrics/measure.h"

namespace repcompare::measures {
namespace {

// Which steps factor matrices, and so can use all threads for a single kernel or pair.
enum Factoring : unsigned { kNone = 0, kKernels = 1, kPairs = 2 };

struct Measure {
  Prepare* prepare;
  unsigned factoring = kNone;
};

const std::map<std::string, Measure>& table() {
  static const std::map<std::string, Measure> measures = {
      {"alignment", {alignment, kKernels}},
      {"gulp", {gulp, kKernels}},
      {"procrustes_chord", {procrustes_chord, kKernels | kPairs}},
      {"wasserstein", {wasserstein, kKernels | kPairs}},
      {"aligned_cosine", {aligned_cosine, kKernels | kPairs}},
      {"kernel_chord", {kernel_chord}},
      {"u_centred_chord", {u_centred_chord}},
      {"rdm_chord", {rdm_chord}},
      {"centred_rdm_chord", {centred_rdm_chord}},
      {"distance_chord", {distance_chord}},
      {"rbf_chord", {rbf_chord}},
      {"ranked_rdm_chord", {ranked_rdm_chord}},
      {"rho_a", {rho_a}},
      {"tau_a", {tau_a}},
      {"mutual_knn", {mutual_knn}},
      {"jaccard", {jaccard}},
      {"second_order_cosine", {second_order_cosine}}};
  return measures;
}

// An order that depends on the sampled kernels alone, which makes results symmetric to the last
// bit.
bool precedes(const Job& job, const SampledKernels& kernels, Index first, Index second) {
  const auto entry = [&](Index k, Index row, Index col) {
    const std::vector<Index>& rows = job.rows(k, kernels.sample());
    return rows.empty() ? job.kernels[k](row, col) : job.kernels[k](rows[row], rows[col]);
  };
  const Index size = kernels.stimuli();
  for (Index col = 0; col < size; ++col) {
    for (Index row = col; row < size; ++row) {
      const double left = entry(first, row, col), right = entry(second, row, col);
      if (left != right) return left < right;
    }
  }
  return false;
}

// The pairs in an order that keeps a few first summaries in the cache while the second ones pass.
std::vector<Index> tiled_order(const Job& job) {
  constexpr Index kTile = 8;
  const auto place = [&](Index pair) {
    return std::pair(job.pairs[pair].first / kTile, job.pairs[pair].second);
  };
  std::vector<Index> order(job.pairs.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](Index left, Index right) { return place(left) < place(right); });
  return order;
}

class Driver {
 public:
  Driver(Request request, const Job& job, const std::vector<Sample>& samples, Executor& executor)
      : request_(std::move(request)),
        measure_(table().at(request_.measure)),
        job_(job),
        samples_(samples),
        executor_(executor),
        order_(tiled_order(job)),
        steady_summaries_(job.kernels.size()) {
    std::vector<Index> steady;
    for (Index k = 0; k < static_cast<Index>(job.kernels.size()); ++k) {
      (is_steady(k) ? steady : changing_).push_back(k);
    }
    if (steady.empty()) return;
    SampledKernels kernels(job, samples[0]);
    prepare(steady, kernels, steady_summaries_);
  }

  void run_sample(SampledKernels& kernels, double* values) const {
    std::vector<Prepared> summaries(job_.kernels.size());
    prepare(changing_, kernels, summaries);
    const auto summary = [&](Index k) {
      return (summaries[k] ? summaries : steady_summaries_)[k].get();
    };
    for_each(kPairs, kernels, order_.size(), [&](Index task) {
      const Index pair = order_[task];
      auto [from, to] = job_.pairs[pair];
      if (precedes(job_, kernels, to, from)) std::swap(from, to);
      const Summary *first = summary(from), *second = summary(to);
      values[pair] = first && second ? first->distance(*second, executor_) : kUndefined;
      executor_.report_done(1);
    });
  }

 private:
  // Whether one summary serves all samples, as on one side of a permutation test.
  bool is_steady(Index k) const {
    if (samples_.size() < 2) return false;
    const Sample& first = samples_[0];
    return std::all_of(samples_.begin(), samples_.end(), [&](const Sample& sample) {
      return job_.rows(k, sample) == job_.rows(k, first) &&
             sample.readout.noise == first.readout.noise &&
             sample.readout.stimuli == first.readout.stimuli;
    });
  }

  void prepare(const std::vector<Index>& chosen, SampledKernels& kernels,
               std::vector<Prepared>& summaries) const {
    for_each(kKernels, kernels, chosen.size(), [&](Index task) {
      const Index k = chosen[task];
      const MatrixView kernel = kernels[k];
      const double largest = tuned::routines().largest_magnitude(kernel.data(), kernel.size());
      if (!(largest > 0)) return;
      summaries[k] = measure_.prepare(
          {kernel, 1 / largest, request_.parameter, kernels.sample().readout, request_.readouts},
          executor_);
    });
  }

  void for_each(Factoring step, const SampledKernels& kernels, std::size_t tasks,
                const std::function<void(Index)>& task) const {
    const auto count = static_cast<Index>(tasks);
    const auto size = static_cast<double>(kernels.stimuli());
    if (measure_.factoring & step) return executor_.for_each_matrix(size, count, task);
    executor_.share(4 * kOperationsPerEntry * size * size * count, count, task);
  }

  Request request_;
  Measure measure_;
  const Job& job_;
  const std::vector<Sample>& samples_;
  Executor& executor_;
  std::vector<Index> order_, changing_;
  std::vector<Prepared> steady_summaries_;
};

}  // namespace

std::vector<std::string> names() {
  std::vector<std::string> result;
  for (const auto& entry : table()) result.push_back(entry.first);
  return result;
}

SampleTask task(const Request& request, const Job& job, const std::vector<Sample>& samples,
                double* values, Executor& executor) {
  const auto driver = std::make_shared<const Driver>(request, job, samples, executor);
  return
      [=](SampledKernels& kernels, Index offset) { driver->run_sample(kernels, values + offset); };
}

}  // namespace repcompare::measures
