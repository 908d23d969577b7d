// Runs the measures that are quadratic forms of centred kernels, on sums that are made in tiles.

#include <algorithm>
#include <cmath>

#include "engine/product_route.h"
#include "representation/overlaps.h"

namespace repcompare {
namespace {

Overlaps gram_overlaps(const Block& block, const Indices& sides,
                       const std::vector<CentredKernel>& kernels, const Ends& ends) {
  Executor& executor = block.job.executor;
  const std::vector<Digest>& digests = block.job.comparison.digests;
  const bool concurrent = all_of(kernels, &CentredKernel::concurrent);
  const auto overlap = [&](Index first, Index second) {
    return overlap_by_gram_tiles(*kernels[first].features(), *kernels[second].features(), executor);
  };
  Overlaps sums{Array(kernels.size()), Array(ends.size())};
  executor.for_each_job(kernels.size(), concurrent, [&](Index k) {
    sums.own[k] =
        digests.empty() ? overlap(k, k) : digests[block.tile.sides[sides[k]].member].squares;
  });
  executor.for_each_job(ends.size(), concurrent, [&](Index pair) {
    auto [first, second] = ends[pair];
    if (sums.own[second] < sums.own[first]) std::swap(first, second);  // Symmetric to the last bit.
    const double both = sums.own[first] + sums.own[second],
                 apart = both - 2 * overlap(first, second);
    sums.apart[pair] = apart > kRounding * both ? apart : 0;
  });
  return sums;
}

// Between the two as unit vectors. The difference keeps the digits of a short one.
double chord_of(measures::Form* form, const std::array<CentredSums, 2>& own,
                const std::array<double, 2>& rounding, double apart) {
  std::array<double, 2> norms{};
  for (const int side : {0, 1}) {
    const double square = form(own[side]);
    const bool varies =
        square > std::max(kLeastVariation * own[side].squares, std::pow(rounding[side], 2));
    norms[side] = varies ? std::sqrt(square) : kUndefined;
  }
  const double across =
      form({own[1].diagonal - own[0].diagonal, apart}) - std::pow(norms[1] - norms[0], 2);
  return std::sqrt(std::fmax(across, 0) / (norms[0] * norms[1]));
}

}  // namespace

void compare_by_tiles(const Block& block, const Indices& requests, const Indices& pairs) {
  if (pairs.empty()) return;
  const Job& job = block.job;
  const Indices sides = sides_of(block.tile, pairs);
  const auto kernels = mapped(sides, [&](Index side) {
    return CentredKernel(block.member(side), block.rows(side), job.executor);
  });
  const auto place = [&](Index side) {
    return std::lower_bound(sides.begin(), sides.end(), side) - sides.begin();
  };
  const Ends ends = mapped(pairs, [&](Index pair) {
    return Pair(place(block.tile.ends[pair].first), place(block.tile.ends[pair].second));
  });

  const Overlaps sums = job.comparison.route == Route::kGramTiles
                            ? gram_overlaps(block, sides, kernels, ends)
                            : overlaps_by_kernel_tiles(kernels, ends, job.executor);
  for (const Index pair : index_range(0, pairs.size())) {
    const auto [first, second] = ends[pair];
    const std::array<CentredSums, 2> own{{{kernels[first].diagonal(), sums.own[first]},
                                          {kernels[second].diagonal(), sums.own[second]}}};
    for (const Index request : requests) {
      const double chord =
          chord_of(job.request(request).metric.form, own,
                   {kernels[first].rounding(), kernels[second].rounding()}, sums.apart[pair]);
      block.write(request, pairs[pair], {chord, 0});
    }
  }
}

}  // namespace repcompare
