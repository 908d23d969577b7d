// Runs the distances between predictions on a block. They share each pair's decomposition.

#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>
#include <set>

#include "engine/block.h"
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

void compare_closed_forms(const Block& block, const Indices& requests) {
  const Job& job = block.job;
  const auto is_kl = [&](Index request) {
    return job.request(request).metric.quantity == Quantity::kSymmetricKl;
  };
  const auto predictions =
      for_sides<Prediction>(block, std::any_of(requests.begin(), requests.end(), is_kl));
  const bool needs_scratch = !std::all_of(requests.begin(), requests.end(), is_kl);
  for_pairs<PaddedMatrix>(block, 0, block.tile.ends.size(), [&](Index pair, PaddedMatrix& scratch) {
    if (needs_scratch && scratch.rows() == 0) scratch = PaddedMatrix(block.size(), block.size());
    const auto [first, second] = block.tile.ends[pair];
    const ClosedForms forms =
        closed_forms(*predictions[first], *predictions[second], scratch, job.executor);
    for (const Index request : requests) {
      const double value = is_kl(request) ? forms.symmetric_kl : forms.bhattacharyya;
      block.write(request, pair, {job.request(request).readouts * value, 0});
    }
    job.executor.report_done(1);
  });
}

class Integrals {
 public:
  Integrals(const Block& block, const Indices& requests)
      : block_(block),
        job_(block.job),
        requests_(requests),
        predictives_(for_sides<Predictive>(block)) {}

  void run() const {
    const auto pairs = static_cast<Index>(block_.tile.ends.size());
    const Index step = is_exact() ? pairs : 512;  // So many pairs share the making of their draws.
    for (Index begin = 0; begin < pairs; begin += step)
      run_pairs(begin, std::min(begin + step, pairs));
  }

 private:
  bool is_exact() const { return job_.comparison.options.method == Method::kExact; }

  void run_pairs(Index begin, Index end) const {
    std::vector<Array> spectra(end - begin);
    for_pairs<Whitener>(block_, begin, end, [&](Index pair, Whitener& whitener) {
      spectra[pair - begin] = decompose(pair, whitener);
      job_.executor.report_done(spectra[pair - begin].size() > 0 ? 1 - kSampledShare : 1);
    });
    Indices pairs;
    std::vector<Array> to_sample;
    for (Index pair = begin; pair < end; ++pair) {
      if (spectra[pair - begin].size() == 0) continue;
      pairs.push_back(pair);
      to_sample.push_back(std::move(spectra[pair - begin]));
    }
    std::set<double> counts;
    for (const Index request : requests_) counts.insert(job_.request(request).readouts);
    for (const double readouts : counts) sample(pairs, to_sample, readouts);
  }

  void sample(const Indices& pairs, const std::vector<Array>& spectra, double readouts) const {
    const auto results = sample_distances(
        spectra, sampler_of(job_.comparison.options, readouts, job_.samples[block_.sample]),
        job_.executor);
    for (const Index request : requests_) {
      const bool is_tvd = job_.request(request).metric.quantity == Quantity::kTvd;
      for (std::size_t i = 0; i < pairs.size() && job_.request(request).readouts == readouts; ++i) {
        block_.write(request, pairs[i], is_tvd ? results[i].tvd : results[i].divergence);
      }
    }
  }

  // Writes all that needs no draws, and returns the contrasts if something does.
  Array decompose(Index pair, Whitener& whitener) const {
    const Predictive* first = &*predictives_[block_.tile.ends[pair].first];
    const Predictive* second = &*predictives_[block_.tile.ends[pair].second];
    if (!first->defined() || !second->defined()) {
      for (const Index request : requests_) block_.write(request, pair, {kUndefined, kUndefined});
      return {};
    }
    if (second->precedes(*first)) std::swap(first, second);  // Symmetric to the last bit.
    const std::optional<WhitenedPair> whitened = whitener.whiten(*first, *second, job_.executor);
    Array cached;
    const auto spectrum = [&]() -> const Array& {
      if (cached.size() == 0) cached = contrasts(*first, *second, whitened, job_.executor);
      return cached;
    };
    if (!is_exact()) return spectrum();

    std::optional<GridIntegrals> grid;
    double readouts = 0;
    for (const Index index : requests_) {
      const Request& request = job_.request(index);
      if (whitened && request.readouts != readouts)
        grid.emplace(*whitened, readouts = request.readouts);
      std::optional<double> value;
      if (request.target) value = fewest_readouts(spectrum(), *request.target);
      if (grid && !value)
        value = request.metric.quantity == Quantity::kTvd ? grid->tvd() : grid->divergence();
      block_.write(
          index, pair,
          {value ? *value : exact_distance(spectrum(), request.metric.quantity, request.readouts),
           0});
    }
    return {};
  }

  const Block& block_;
  const Job& job_;
  const Indices& requests_;
  std::vector<std::optional<Predictive>> predictives_;
};

}  // namespace

void compare_spectra(const Block& block) {
  Indices integrals, closed;
  for (const Index request : block.job.of_spectra) {
    (is_integral(block.job.request(request).metric.quantity) ? integrals : closed)
        .push_back(request);
  }
  if (!closed.empty()) compare_closed_forms(block, closed);
  if (!integrals.empty()) Integrals(block, integrals).run();
}

}  // namespace repcompare
