#pragma once

// The engine's own division of the work. It cuts the pairs into tiles that fit in memory, turns a
// tile on one sample into kernels by some route, and hands that block to the metrics.

#include <algorithm>
#include <vector>

#include "engine/comparison.h"

namespace repcompare {

// The part of a call that takes one route. No two of its requests rest on the same numbers, and it
// writes those as they are, before any transform.
struct Job {
  const Comparison& comparison;
  const std::vector<Sample>& samples;
  Indices of_spectra, of_measures;  // Requests.
  Values values;
  Executor& executor;

  const Request& request(Index index) const { return comparison.requests[index]; }
};

// A member, which under shuffles is two: as the first and as the `second` of a pair.
struct Side {
  Index member;
  bool second;

  // The stimuli that it has on a sample, or none for all in order.
  Indices rows(const Sample& sample, Index stimuli) const;
};

struct Tile {
  Indices pairs;  // Positions in the comparison.
  std::vector<Side> sides;
  std::vector<Pair> ends;  // Of each pair, among the sides.
};

// Each has up to `band` first and as many second members.
std::vector<Tile> cut_tiles(const Job& job, Index band);

struct Block {
  const Job& job;
  const Tile& tile;
  Index sample;
  std::vector<Kernels> kernels;          // Of each side, unless the route is by products.
  std::vector<Array> squared_lengths{};  // Likewise, if the kernels are of coordinates in a span.

  const Readout& readout() const { return job.samples[sample].readout; }
  const Representation& member(Index side) const {
    return job.comparison.members[tile.sides[side].member];
  }
  Indices rows(Index side) const {
    return tile.sides[side].rows(job.samples[sample], member(side).stimuli);
  }
  Index size() const { return kernels[0].plain.size; }

  void write(Index request, Index pair, Estimate estimate) const {
    const auto place =
        (request * job.samples.size() + sample) * job.comparison.pairs.size() + tile.pairs[pair];
    job.values.estimate[place] = estimate.value;
    job.values.se[place] = estimate.se;
  }
};

// The routes.
void run_on_kernels(const Job& job);
void run_on_moments(const Job& job);

// spectra.cpp. Reports a unit of work per pair for closed forms, and one for integrals.
void compare_spectra(const Block& block);

// measures.cpp. compare_summaries() reports a unit of work per pair. It summarises each side that
// is not among the `steady` ones, which may be left empty, and reorders those that are shuffled.
using Summaries = std::vector<std::optional<measures::Prepared>>;
measures::Input measure_input(const Request& request, const Kernels& kernels,
                              const Readout& readout);
Summaries summarise(const Block& block, Index request, const Indices& sides);
void compare_summaries(const Block& block, Index request, const Summaries& steady);

Estimate transformed(const Transform& transform, Estimate found);

inline Sampler sampler_of(const Options& options, double readouts, const Sample& sample) {
  return {options.method == Method::kPaper, options.draws, readouts, sample.seed};
}

inline bool is_shuffled(const std::vector<Sample>& samples) {
  return std::any_of(samples.begin(), samples.end(),
                     [](const Sample& one) { return !one.other_rows.empty(); });
}

inline bool takes_moments(const Comparison& comparison, const Metric& metric) {
  return metric.from_span &&
         (comparison.route == Route::kJointMoments || comparison.route == Route::kPairMoments);
}

inline bool are_concurrent(const std::vector<Representation>& members) {
  return std::all_of(members.begin(), members.end(),
                     [](const auto& one) { return one.concurrent(); });
}

}  // namespace repcompare
