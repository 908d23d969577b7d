// Runs the distances between predictions on a block. They share each pair's decomposition.

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <optional>

#include "engine/block.h"
#include "linalg/order.h"
#include "spectrum/closed_forms.h"
#include "spectrum/grid_integrals.h"

namespace repcompare {
namespace {

// Calls task(pair, scratch) for some pairs. Each thread keeps one Scratch.
template <class Scratch, class Task>
void for_pairs(const Block& block, Index begin, Index end, const Task& task) {
  Executor& executor = block.job.executor;
  std::atomic<Index> next{begin};
  const auto work = [&](Index /*thread*/) {
    Scratch scratch;
    for (Index pair = next++; pair < end; pair = next++) {
      throw_if_cancelled();
      task(pair, scratch);
    }
  };
  if (executor.shares_threads(block.size(), end - begin)) return work(0);
  constexpr double kOperationsPerIntegral = 1e6;
  const double each = 2 * std::pow(block.size(), 3) + kOperationsPerIntegral;
  executor.share(each * (end - begin), std::min<Index>(executor.threads(), end - begin), work);
}

// What is made of each side's kernel, once for all its pairs.
template <class Made, class... Arguments>
std::vector<std::optional<Made>> for_sides(const Block& block, Arguments... arguments) {
  std::vector<std::optional<Made>> made(block.kernels.size());
  block.job.executor.for_each_matrix(block.size(), made.size(), [&](Index side) {
    made[side].emplace(block.kernels[side].view(block.readout().center), block.readout(),
                       arguments..., block.job.executor);
  });
  return made;
}

// A pair's predictions in an order that depends on them alone, the larger determinant first.
std::pair<const Predictive*, const Predictive*> in_order(const Predictive& x, const Predictive& y) {
  const bool swaps = x.log_volume == y.log_volume ? precedes(y.factor.view(), x.factor.view())
                                                  : y.log_volume > x.log_volume;
  return swaps ? std::pair(&y, &x) : std::pair(&x, &y);
}

// Writes all that needs no draws, and returns the contrasts if something does.
Array decompose(const Block& block, Index pair, const Predictive& first, const Predictive& second,
                Whitener& whitener) {
  const Job& job = block.job;
  if (std::isnan(first.log_volume + second.log_volume)) {
    for (const Index request : job.integrals) block.write(request, pair, {kUndefined, kUndefined});
    return {};
  }
  const std::optional<WhitenedPair> whitened = whitener.whiten(first, second, job.executor);
  Array cached;
  const auto spectrum = [&]() -> const Array& {
    if (cached.size() == 0) cached = contrasts(first, second, whitened, job.executor);
    return cached;
  };
  if (job.comparison.options.method != Method::kExact) return spectrum();
  std::optional<GridIntegrals> grid;
  double gridded_readouts = 0;
  for (const Index request : job.integrals) {
    const auto& [metric, readouts, target] = job.request(request);
    if (whitened && readouts != gridded_readouts)
      grid.emplace(*whitened, gridded_readouts = readouts);
    std::optional<double> value;
    if (target) value = fewest_readouts(spectrum(), *target);
    if (grid && !value)
      value = metric.quantity == Quantity::kTvd ? grid->tvd() : grid->divergence();
    if (!value) value = exact_distance(spectrum(), metric.quantity, readouts);
    block.write(request, pair, {*value, 0});
  }
  return {};
}

// `spectra` are those of the pairs from `begin` on, and empty where they need no draws.
void sample_integrals(const Block& block, Index begin, const std::vector<Array>& spectra) {
  const Job& job = block.job;
  const Indices open =
      filtered(index_range(0, spectra.size()), [&](Index k) { return spectra[k].size() > 0; });
  const std::vector<Array> to_sample = mapped(open, [&](Index k) { return spectra[k]; });
  std::map<double, std::vector<SampledDistances>> by_readouts;
  for (const Index request : job.integrals) {
    const double readouts = job.request(request).readouts;
    const Sampler sampler = sampler_of(job.comparison.options, readouts, job.samples[block.sample]);
    std::vector<SampledDistances>& found = by_readouts[readouts];
    if (found.empty()) found = sample_distances(to_sample, sampler, job.executor);
    const bool is_tvd = job.request(request).metric.quantity == Quantity::kTvd;
    for (std::size_t k = 0; k < open.size(); ++k)
      block.write(request, begin + open[k], is_tvd ? found[k].tvd : found[k].divergence);
  }
}

}  // namespace

void compare_closed_forms(const Block& block) {
  const Job& job = block.job;
  if (job.closed_forms.empty()) return;
  const auto is_kl = [&](Index request) {
    return job.request(request).metric.quantity == Quantity::kSymmetricKl;
  };
  const auto predictions = for_sides<Prediction>(block, any_of(job.closed_forms, is_kl));
  const bool needs_scratch = !all_of(job.closed_forms, is_kl);
  for_pairs<PaddedMatrix>(block, 0, block.tile.ends.size(), [&](Index pair, PaddedMatrix& scratch) {
    if (needs_scratch && scratch.rows() == 0) scratch = PaddedMatrix(block.size(), block.size());
    const auto [first, second] = block.tile.ends[pair];
    const ClosedForms forms =
        closed_forms(*predictions[first], *predictions[second], scratch, job.executor);
    for (const Index request : job.closed_forms) {
      const double value = is_kl(request) ? forms.symmetric_kl : forms.bhattacharyya;
      block.write(request, pair, {job.request(request).readouts * value, 0});
    }
    job.executor.report_done(1);
  });
}

void compare_integrals(const Block& block) {
  constexpr Index kPairsSharingDraws = 512;
  if (block.job.integrals.empty()) return;
  const auto predictions = for_sides<Predictive>(block);
  const Index pairs = count_of(block.tile.ends);
  for (Index begin = 0; begin < pairs; begin += kPairsSharingDraws) {
    std::vector<Array> spectra(std::min(kPairsSharingDraws, pairs - begin));
    for_pairs<Whitener>(block, begin, begin + spectra.size(), [&](Index pair, Whitener& whitener) {
      const auto [from, to] = block.tile.ends[pair];
      const auto [first, second] = in_order(*predictions[from], *predictions[to]);
      spectra[pair - begin] = decompose(block, pair, *first, *second, whitener);
      block.job.executor.report_done(spectra[pair - begin].size() > 0 ? 1 - kSampledShare : 1);
    });
    sample_integrals(block, begin, spectra);
  }
}

}  // namespace repcompare
