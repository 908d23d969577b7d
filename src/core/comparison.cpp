#include "comparison.h"

#include <algorithm>
#include <optional>

#include "constants.h"
#include "contour_integrals.h"
#include "embedding.h"
#include "grid_integrals.h"
#include "sampling.h"
#include "spectrum.h"

namespace repcompare {
namespace {

// The work on one sample of the stimuli.
class SampleComparison {
 public:
  SampleComparison(const Comparison& comparison, const Sample& sample, const Columns& columns,
                   Index offset, Executor& executor)
      : comparison_(comparison),
        sample_(sample),
        columns_(columns),
        offset_(offset),
        executor_(executor),
        kernel_count_(static_cast<Index>(comparison.kernels.size())),
        pair_count_(static_cast<Index>(comparison.pairs.size())),
        subsets_(comparison.kernels.size()) {}

  void run() {
    if (!sample_.rows.empty()) executor_.for_each(kernel_count_, [&](Index k) { take_subset(k); });
    compare_embeddings(kKernelChord, Embedding::kCentredKernel);
    compare_embeddings(kRdmChord, Embedding::kRdm);
    compare_embeddings(kCentredRdmChord, Embedding::kCentredRdm);
    if (wants_integrals() || wants_closed_forms()) {
      compare_predictions();
    } else {
      executor_.report_done(pair_count_);
    }
  }

 private:
  bool wants(Quantity quantity) const { return columns_[quantity].estimate != nullptr; }
  bool wants_integrals() const { return wants(kTvd) || wants(kDivergence); }
  bool wants_closed_forms() const { return wants(kBhattacharyya) || wants(kSymmetricKl); }

  void write(Quantity quantity, Index pair, double estimate, double se = 0) const {
    if (!wants(quantity)) return;
    columns_[quantity].estimate[offset_ + pair] = estimate;
    columns_[quantity].se[offset_ + pair] = se;
  }

  void take_subset(Index k) {
    const auto& rows = comparison_.on_other_rows[k] ? sample_.other_rows : sample_.rows;
    const auto size = static_cast<Index>(rows.size());
    Eigen::MatrixXd& subset = subsets_[k];
    subset.resize(size, size);
    for (Index j = 0; j < size; ++j) {
      const auto column = comparison_.kernels[k].col(rows[j]);
      for (Index i = j; i < size; ++i) subset(i, j) = subset(j, i) = column[rows[i]];
    }
  }

  MatrixView kernel(Index k) const {
    if (sample_.rows.empty()) return comparison_.kernels[k];
    return {subsets_[k].data(), subsets_[k].rows(), subsets_[k].cols()};
  }

  // Large blocks share their scratch space and draws; several per thread balance the load.
  template <class Task>
  void for_each_block(Index largest, Task task) const {
    const Index threads = executor_.threads();
    const Index blocks = round_up((pair_count_ + largest - 1) / largest, threads);
    executor_.for_each(std::min(blocks, pair_count_), [&](Index block) {
      const Index count = std::min(blocks, pair_count_);
      task(pair_count_ * block / count, pair_count_ * (block + 1) / count);
    });
  }

  void compare_embeddings(Quantity quantity, Embedding embedding) const {
    if (!wants(quantity)) return;
    std::vector<Array> vectors(kernel_count_);
    executor_.for_each(kernel_count_, [&](Index k) { vectors[k] = embed(kernel(k), embedding); });
    for_each_block(64, [&](Index begin, Index end) {
      for (Index pair = begin; pair < end; ++pair) {
        throw_if_cancelled();
        const auto [first, second] = comparison_.pairs[pair];
        write(quantity, pair, chord(vectors[first], vectors[second]));
      }
    });
  }

  void compare_predictions() {
    predictives_.resize(kernel_count_);
    executor_.for_each(kernel_count_,
                       [&](Index k) { predictives_[k].emplace(kernel(k), sample_.readout); });
    const bool sampled = comparison_.method != Method::kExact;
    const Index size = kernel(0).rows();
    const Index largest = size > 500 ? 2 : sampled || executor_.threads() == 1 ? 160 : 16;
    for_each_block(largest, [&](Index begin, Index end) { compare_block(begin, end); });
  }

  void compare_block(Index begin, Index end) const {
    Whitener whitener(kernel(0).rows());
    std::vector<Index> sampled_pairs;
    std::vector<Array> spectra;
    for (Index pair = begin; pair < end; ++pair) {
      if (std::optional<Array> spectrum = compare_pair(pair, whitener)) {
        sampled_pairs.push_back(pair);
        spectra.push_back(std::move(*spectrum));
      } else {
        executor_.report_done(1);
      }
    }
    const auto results =
        sample_distances(spectra, {comparison_.method == Method::kPaper, comparison_.draws,
                                   static_cast<double>(comparison_.readouts), sample_.seed});
    for (std::size_t i = 0; i < results.size(); ++i) {
      write(kTvd, sampled_pairs[i], results[i].tvd.value, results[i].tvd.se);
      write(kDivergence, sampled_pairs[i], results[i].divergence.value, results[i].divergence.se);
    }
    executor_.report_done(static_cast<Index>(results.size()));
  }

  // Writes all that needs no draws, and returns the contrasts if something does.
  std::optional<Array> compare_pair(Index pair, Whitener& whitener) const {
    const Predictive* first = &*predictives_[comparison_.pairs[pair].first];
    const Predictive* second = &*predictives_[comparison_.pairs[pair].second];
    if (!first->defined() || !second->defined()) {
      for (Quantity quantity : {kTvd, kDivergence, kBhattacharyya, kSymmetricKl}) {
        write(quantity, pair, kUndefined);
      }
      return std::nullopt;
    }
    if (second->precedes(*first)) std::swap(first, second);  // Symmetric to the last bit.
    const std::optional<WhitenedPair> whitened = whitener.whiten(*first, *second);
    Array cached;
    const auto spectrum = [&]() -> const Array& {
      if (cached.size() == 0) cached = contrasts(*first, *second, whitened);
      return cached;
    };

    const auto readouts = static_cast<double>(comparison_.readouts);
    if (wants_closed_forms()) {
      write(kBhattacharyya, pair, std::abs(readouts * log_affinity(spectrum())));
      write(kSymmetricKl, pair, readouts * symmetric_kl(spectrum()));
    }
    if (!wants_integrals()) return std::nullopt;
    if (comparison_.method != Method::kExact) return spectrum();

    std::optional<GridIntegrals> grid;
    if (whitened) grid.emplace(*whitened, comparison_.readouts);
    if (wants(kTvd)) {
      const std::optional<double> quick = grid ? grid->tvd() : std::nullopt;
      write(kTvd, pair, quick ? *quick : exact_tvd(spectrum(), readouts));
    }
    if (wants(kDivergence)) {
      write(kDivergence, pair, grid ? grid->divergence() : exact_divergence(spectrum(), readouts));
    }
    return std::nullopt;
  }

  const Comparison& comparison_;
  const Sample& sample_;
  const Columns& columns_;
  Index offset_;
  Executor& executor_;
  Index kernel_count_, pair_count_;
  std::vector<Eigen::MatrixXd> subsets_;
  std::vector<std::optional<Predictive>> predictives_;
};

}  // namespace

void compare(const Comparison& comparison, const std::vector<Sample>& samples,
             const Columns& columns, Executor& executor) {
  const auto count = static_cast<Index>(samples.size());
  const auto run_sample = [&](Index index) {
    const Index offset = index * static_cast<Index>(comparison.pairs.size());
    SampleComparison(comparison, samples[index], columns, offset, executor).run();
  };
  // Many samples take a thread each; a few share the threads pair by pair.
  if (count >= 4 * static_cast<Index>(executor.threads()))
    return executor.for_each(count, run_sample);
  for (Index index = 0; index < count; ++index) run_sample(index);
}

}  // namespace repcompare
