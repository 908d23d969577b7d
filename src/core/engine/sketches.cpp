// Runs TVD and the divergence on sketches. Every side is sketched once, and further only for the
// pairs that are not yet precise enough.

#include <algorithm>
#include <cmath>

#include "engine/pair_costs.h"
#include "engine/product_route.h"
#include "representation/thin_products.h"
#include "spectrum/sketched_spectrum.h"

namespace repcompare {
namespace {

// Pairs that differ in a few stimuli or directions gain little from higher levels. Rather than take
// this many operations to factor, they make do with a TVD as precise as those of other pairs.
constexpr double kDearFactors = 1e12, kErrorOfTypicalDraw = 0.1;

class Sketches {
 public:
  Sketches(const Block& block, const Indices& requests)
      : block_(block),
        job_(block.job),
        requests_(requests),
        sample_(job_.samples[block.sample]),
        draws_(job_.comparison.options.draws) {
    const Eigen::MatrixXd none(static_cast<Index>(sample_.readout.stimuli), 0);
    for (const Side& side : block.tile.sides) {
      const std::vector<Digest>& digests = job_.comparison.digests;
      sketches_.push_back(digests.empty() ? Sketch{none, none} : digests[side.member].sketch);
    }
  }

  void extend(const Indices& sides, int level) {
    const bool concurrent = all_of(sides, [&](Index side) {
      return !block_.member(side).features || block_.member(side).features->concurrent;
    });
    job_.executor.for_each_job(sides.size(), concurrent, [&](Index task) {
      const Index side = sides[task];
      extend_sketch_of(block_.member(side), block_.rows(side), sample_, level, sketches_[side],
                       job_.executor);
    });
  }

  // Writes the pair's values if this level will do. Returns whether to try the next.
  bool compare(Index pair, int level) const {
    const Sketch& first = sketches_[block_.tile.ends[pair].first];
    const Sketch& second = sketches_[block_.tile.ends[pair].second];
    if (!first.reaches(level) || !second.reaches(level)) return false;
    const SketchedSpectrum spectrum(first, second, level, sample_.seed, job_.executor);
    const PairCosts costs(block_, pair);
    const bool precise = all_of(requests_, [&](Index request) {
      return spectrum.as_precise_as(draws_, job_.request(request).readouts);
    });
    if (!precise && !will_do(spectrum, costs, level)) {
      if (costs.is_worth(level + 1)) return true;
      if (std::isinf(costs.by_factors())) refuse(pair);
      return false;
    }
    for (const Index request : requests_) {
      const Request& wanted = job_.request(request);
      block_.write(request, pair, spectrum.distance(wanted.metric.quantity, wanted.readouts));
    }
    return false;
  }

 private:
  [[noreturn]] void refuse(Index pair) const {
    const auto [first, second] = block_.tile.ends[pair];
    throw Error("size",
                text("With so little noise, ", quote(block_.member(first).name), " and ",
                     quote(block_.member(second).name),
                     " can be compared only by factoring matrices that are beyond the limits."),
                "Raise `noise` or leave it at its default, or use fewer stimuli.\n"
                "The options `repcompare.max_stimuli` and `repcompare.max_memory` set the limits.");
  }

  // Whether an honest estimate with a larger error is the best that can be had.
  bool will_do(const SketchedSpectrum& spectrum, const PairCosts& costs, int level) const {
    const bool last = !costs.is_worth(level + 1);
    if (!spectrum.converged() || (!last && level < first_sketch_level(draws_) + 2)) return false;
    if (last && std::isinf(costs.by_factors())) return true;
    return costs.by_factors() > kDearFactors && all_of(requests_, [&](Index request) {
             return spectrum.distance(Quantity::kTvd, job_.request(request).readouts).se <=
                    kErrorOfTypicalDraw / std::sqrt(draws_);
           });
  }

  const Block& block_;
  const Job& job_;
  const Indices& requests_;
  const Sample& sample_;
  std::int64_t draws_;
  std::vector<Sketch> sketches_;  // Of each side.
};

}  // namespace

void extend_sketch_of(const Representation& member, const Indices& rows, const Sample& sample,
                      int level, Sketch& sketch, Executor& executor) {
  if (sketch.reaches(level)) return;
  const double trace = signal_trace(sample.readout.noise, sample.readout.stimuli);
  const SymmetricOperator signal =
      kernel_operator(member, rows, sample.readout.center, trace, executor);
  if (signal) extend_sketch(sketch, {signal, trace}, level, sample.seed, executor);
}

void compare_by_sketches(const Block& block, const Indices& requests, Indices pairs) {
  Sketches sketches(block, requests);
  std::vector<char> goes_on(block.tile.pairs.size());
  const int first_level = first_sketch_level(block.job.comparison.options.draws);
  for (int level = first_level; !pairs.empty(); ++level) {
    sketches.extend(sides_of(block.tile, pairs), level);
    block.job.executor.for_each_job(pairs.size(), true, [&](Index task) {
      goes_on[pairs[task]] = sketches.compare(pairs[task], level);
    });
    pairs = filtered(pairs, [&](Index pair) { return goes_on[pair]; });
  }
}

}  // namespace repcompare
