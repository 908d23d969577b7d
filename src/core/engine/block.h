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
  Values values;
  Executor& executor;
  Indices integrals{}, closed_forms{}, measures{};  // Its requests, by what they rest on.

  const Request& request(Index index) const { return comparison.requests[index]; }
  bool is_shuffled() const { return any_of(samples, &Sample::is_shuffled); }

  Indices requests() const {
    Indices all = integrals;
    for (const Indices* more : {&closed_forms, &measures})
      all.insert(all.end(), more->begin(), more->end());
    return all;
  }

  // How many of the `values` each request has, and the place of one.
  Index cells() const { return comparison.pairs.size() * samples.size(); }
  Index cell(Index request, Index sample, Index pair) const {
    return request * cells() + sample * comparison.pairs.size() + pair;
  }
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
    job.values.set(job.cell(request, sample, tile.pairs[pair]), estimate);
  }
};

// routes.cpp. The first chooses a route for samples of up to `stimuli`, and forms what they share.
// The second does so among the routes that factor.
void take_route(Comparison& comparison, Index stimuli, double least_noise, Executor& executor);
Comparison on_factoring_route(Comparison comparison, Index stimuli, Executor& executor);

// prepare.cpp. The quoted names of the metrics that lack a trait, each once.
std::string metrics_without(const Comparison& comparison, Trait trait);

// kernel_route.cpp and moment_route.cpp
void run_on_kernels(const Job& job);
void run_on_moments(const Job& job);

// spectra.cpp. Each reports a unit of work per pair, if the job has such requests.
void compare_closed_forms(const Block& block);
void compare_integrals(const Block& block);

// measures.cpp. compare_summaries() reports a unit of work per pair. It summarises each side that
// is not among the `steady` ones, which may be left empty, and reorders those that are shuffled.
using Summaries = std::vector<std::optional<measures::Prepared>>;
measures::Input measure_input(const Request& request, const Kernels& kernels,
                              const Readout& readout);
Summaries summarise(const Block& block, Index request, const Indices& sides);
void compare_summaries(const Block& block, Index request, const Summaries& steady);

// All of the job's requests. `steady` has an entry for each of its measures, or none at all.
void compare_block(const Block& block, const std::vector<Summaries>& steady = {});

Estimate transformed(const Transform& transform, Estimate found);

inline Sampler sampler_of(const Options& options, double readouts, const Sample& sample) {
  return {options.method == Method::kPaper, options.draws, readouts, sample.seed};
}

inline double most_stimuli(const std::vector<Sample>& samples) {
  double most = 0;
  for (const Sample& sample : samples) most = std::max(most, sample.readout.stimuli);
  return most;
}

inline bool takes_moments(const Comparison& comparison, const Metric& metric) {
  return metric.has(kFromSpan) &&
         (comparison.route == Route::kJointMoments || comparison.route == Route::kPairMoments);
}

}  // namespace repcompare
