#include "engine/comparison.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>

#include "linalg/constants.h"
#include "spectrum/closed_forms.h"
#include "spectrum/contour_integrals.h"
#include "spectrum/grid_integrals.h"
#include "spectrum/sampling.h"
#include "spectrum/spectrum.h"

namespace repcompare {
namespace {

// The work on one sample of the stimuli.
class SampleComparison {
 public:
  SampleComparison(const Comparison& comparison, SampledKernels& kernels, const Columns& columns,
                   Index offset, Executor& executor)
      : comparison_(comparison),
        kernels_(kernels),
        sample_(kernels.sample()),
        columns_(columns),
        offset_(offset),
        executor_(executor),
        kernel_count_(static_cast<Index>(comparison.kernels.size())),
        pair_count_(static_cast<Index>(comparison.pairs.size())) {}

  void run() {
    if (wants_closed_forms()) compare_closed_forms();
    if (wants_integrals()) compare_integrals();
  }

 private:
  bool wants(Quantity quantity) const { return columns_[quantity].estimate != nullptr; }
  bool wants_integrals() const { return wants(kTvd) || wants(kDivergence); }
  bool wants_closed_forms() const { return wants(kBhattacharyya) || wants(kSymmetricKl); }
  Index size() const { return kernels_.stimuli(); }
  double readouts() const { return static_cast<double>(comparison_.readouts); }

  void write(Quantity quantity, Index pair, double estimate, double se = 0) const {
    if (!wants(quantity)) return;
    columns_[quantity].estimate[offset_ + pair] = estimate;
    columns_[quantity].se[offset_ + pair] = se;
  }

  // Calls task(pair, scratch) for some pairs. Each thread keeps one Scratch.
  template <class Scratch, class Task>
  void for_pairs(Index begin, Index end, const Task& task) const {
    std::atomic<Index> next{begin};
    const auto work = [&](Index /*thread*/) {
      Scratch scratch;
      for (Index pair = next++; pair < end; pair = next++) {
        throw_if_cancelled();
        task(pair, scratch);
      }
    };
    if (executor_.shares_threads(size(), end - begin)) return work(0);
    constexpr double kOperationsPerIntegral = 1e6;
    const double each = 2 * std::pow(size(), 3) + kOperationsPerIntegral;
    executor_.share(each * (end - begin), std::min<Index>(executor_.threads(), end - begin), work);
  }

  void compare_closed_forms() const {
    std::vector<std::optional<Moments>> moments(kernel_count_);
    executor_.for_each_matrix(size(), kernel_count_, [&](Index k) {
      moments[k].emplace(kernels_[k], sample_.readout, wants(kSymmetricKl), executor_);
    });
    for_pairs<PaddedMatrix>(0, pair_count_, [&](Index pair, PaddedMatrix& scratch) {
      if (wants(kBhattacharyya) && scratch.rows() == 0) scratch = PaddedMatrix(size(), size());
      const auto [first, second] = comparison_.pairs[pair];
      const ClosedForms forms = closed_forms(*moments[first], *moments[second], scratch, executor_);
      write(kBhattacharyya, pair, readouts() * forms.bhattacharyya);
      write(kSymmetricKl, pair, readouts() * forms.symmetric_kl);
      if (!wants_integrals()) executor_.report_done(1);
    });
  }

  void compare_integrals() {
    predictives_.resize(kernel_count_);
    executor_.for_each_matrix(size(), kernel_count_, [&](Index k) {
      predictives_[k].emplace(kernels_[k], sample_.readout, executor_);
    });
    // The pairs of a block share the making of their draws.
    const Index block = comparison_.method == Method::kExact ? pair_count_ : 512;
    for (Index begin = 0; begin < pair_count_; begin += block) {
      compare_block(begin, std::min(begin + block, pair_count_));
    }
  }

  void compare_block(Index begin, Index end) const {
    std::vector<std::optional<Array>> spectra(end - begin);
    for_pairs<Whitener>(begin, end, [&](Index pair, Whitener& whitener) {
      spectra[pair - begin] = compare_pair(pair, whitener);
      executor_.report_done(spectra[pair - begin] ? 1 - kSampledShare : 1);
    });

    std::vector<Index> pairs;
    std::vector<Array> to_sample;
    for (Index pair = begin; pair < end; ++pair) {
      if (!spectra[pair - begin]) continue;
      pairs.push_back(pair);
      to_sample.push_back(std::move(*spectra[pair - begin]));
    }
    const Sampler sampler{comparison_.method == Method::kPaper, comparison_.draws, readouts(),
                          sample_.seed};
    const auto results = sample_distances(to_sample, sampler, executor_);
    for (std::size_t i = 0; i < results.size(); ++i) {
      write(kTvd, pairs[i], results[i].tvd.value, results[i].tvd.se);
      write(kDivergence, pairs[i], results[i].divergence.value, results[i].divergence.se);
    }
  }

  // Writes all that needs no draws, and returns the contrasts if something does.
  std::optional<Array> compare_pair(Index pair, Whitener& whitener) const {
    const Predictive* first = &*predictives_[comparison_.pairs[pair].first];
    const Predictive* second = &*predictives_[comparison_.pairs[pair].second];
    if (!first->defined() || !second->defined()) {
      write(kTvd, pair, kUndefined);
      write(kDivergence, pair, kUndefined);
      return std::nullopt;
    }
    if (second->precedes(*first)) std::swap(first, second);  // Symmetric to the last bit.
    const std::optional<WhitenedPair> whitened = whitener.whiten(*first, *second, executor_);
    Array cached;
    const auto spectrum = [&]() -> const Array& {
      if (cached.size() == 0) cached = contrasts(*first, *second, whitened, executor_);
      return cached;
    };

    if (comparison_.method != Method::kExact) return spectrum();

    std::optional<GridIntegrals> grid;
    if (whitened) grid.emplace(*whitened, comparison_.readouts);
    if (wants(kTvd)) {
      const std::optional<double> quick = grid ? grid->tvd() : std::nullopt;
      write(kTvd, pair, quick ? *quick : exact_tvd(spectrum(), readouts()));
    }
    if (wants(kDivergence)) {
      write(kDivergence, pair,
            grid ? grid->divergence() : exact_divergence(spectrum(), readouts()));
    }
    return std::nullopt;
  }

  const Comparison& comparison_;
  SampledKernels& kernels_;
  const Sample& sample_;
  const Columns& columns_;
  Index offset_;
  Executor& executor_;
  Index kernel_count_, pair_count_;
  std::vector<std::optional<Predictive>> predictives_;
};

}  // namespace

SampleTask comparison_task(const Comparison& comparison, const Columns& columns,
                           Executor& executor) {
  return [&](SampledKernels& kernels, Index offset) {
    SampleComparison(comparison, kernels, columns, offset, executor).run();
  };
}

}  // namespace repcompare
