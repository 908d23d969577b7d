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

enum class Verdict : char { kSettled, kGoOn, kFactor };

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
    job_.executor.for_each_job(sides.size(), are_concurrent(block_, sides), [&](Index task) {
      const Index side = sides[task];
      extend_sketch_of(block_.member(side), block_.rows(side), sample_, level, sketches_[side],
                       job_.executor);
    });
  }

  Verdict compare(Index pair, int level) const {
    const Sketch& first = sketches_[block_.tile.ends[pair].first];
    const Sketch& second = sketches_[block_.tile.ends[pair].second];
    if (!first.reaches(level) || !second.reaches(level)) return Verdict::kFactor;
    const SketchedSpectrum spectrum(first, second, level, sample_.seed, job_.executor);
    const PairCosts costs(job_.comparison, job_.comparison.pairs[block_.tile.pairs[pair]],
                          sample_.readout.stimuli);
    const bool precise = std::all_of(requests_.begin(), requests_.end(), [&](Index request) {
      return spectrum.as_precise_as(draws_, job_.request(request).readouts);
    });
    if (!precise && !will_do(spectrum, costs, level)) {
      if (costs.is_worth(level + 1)) return Verdict::kGoOn;
      if (std::isinf(costs.by_factors())) refuse(pair);
      return Verdict::kFactor;
    }
    for (const Index request : requests_) {
      block_.write(
          request, pair,
          spectrum.distance(job_.request(request).metric.quantity, job_.request(request).readouts));
    }
    return Verdict::kSettled;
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
    return costs.by_factors() > kDearFactors &&
           std::all_of(requests_.begin(), requests_.end(), [&](Index request) {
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

Indices compare_by_sketches(const Block& block, const Indices& requests, Indices pairs) {
  Sketches sketches(block, requests);
  Indices settled;
  for (int level = first_sketch_level(block.job.comparison.options.draws); !pairs.empty();
       ++level) {
    sketches.extend(sides_of(block.tile, pairs), level);
    std::vector<Verdict> verdicts(pairs.size());
    block.job.executor.for_each_job(pairs.size(), true, [&](Index task) {
      verdicts[task] = sketches.compare(pairs[task], level);
    });
    Indices open;
    for (std::size_t task = 0; task < pairs.size(); ++task) {
      if (verdicts[task] == Verdict::kSettled) settled.push_back(pairs[task]);
      if (verdicts[task] == Verdict::kGoOn) open.push_back(pairs[task]);
    }
    pairs = std::move(open);
  }
  return settled;
}

}  // namespace repcompare
