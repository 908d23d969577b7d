#include "engine/product_route.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/pair_costs.h"
#include "linalg/order.h"
#include "representation/overlaps.h"
#include "spectrum/sketched_spectrum.h"

namespace repcompare {
namespace {

// Beyond this trace of the signal, rounding in the sketches would be large beside the residuals.
constexpr double kLargestSignal = 1e5;

bool is_tiled(const Request& request) { return request.metric.form != nullptr; }

bool any_sketched(const Comparison& comparison) {
  return any_of(comparison.requests,
                [&](const Request& one) { return is_sketched(comparison.options, one); });
}

std::vector<Pair> large_pairs(const Comparison& comparison, double stimuli) {
  return filtered(comparison.pairs,
                  [&](Pair pair) { return PairCosts(comparison, pair, stimuli).is_large(); });
}

// The operations of all overlaps among these pairs. By Gram tiles they all need features.
double tile_operations(const Comparison& comparison, const std::vector<Pair>& pairs, double stimuli,
                       Route route) {
  const auto width = [&](Index member) {
    const auto& features = comparison.members[member].features;
    return features ? static_cast<double>(features->width)
                    : (route == Route::kGramTiles ? HUGE_VAL : 0);
  };
  std::set<Index> members;
  double crossed = 0, own = 0;
  for (const auto& [from, to] : pairs) {
    members.insert({from, to});
    crossed += 2 * width(from) * width(to);
  }
  for (const Index member : members)
    own += width(member) * (route == Route::kGramTiles ? width(member) : stimuli);
  return stimuli * (route == Route::kGramTiles ? own + crossed : own);
}

void check_sketch_memory(const Comparison& comparison, double stimuli) {
  const Options& options = comparison.options;
  const double bytes =
      sketch_bytes(comparison.members.size(), stimuli, first_sketch_level(options.draws) + 1);
  if (bytes <= options.max_bytes) return;
  throw Error("memory",
              text("The sketches of ", comparison.members.size(), " representations would take ",
                   bytes / 1e9, " GB of memory, and there are ", options.max_bytes / 1e9, " GB."),
              "Compare fewer representations or stimuli at a time.\n"
              "The option `repcompare.max_memory` sets the limit.");
}

// Progress counts the arithmetic, and expects each pair to take two levels.
double expected_operations(const Job& job, bool sketches, bool tiles) {
  const Comparison& comparison = job.comparison;
  const int level = first_sketch_level(comparison.options.draws) + 1;
  double total = 0;
  for (const Sample& sample : job.samples) {
    const std::vector<Pair> large = large_pairs(comparison, sample.readout.stimuli);
    if (tiles)
      total += tile_operations(comparison, large, sample.readout.stimuli, comparison.route);
    std::set<Index> counted;
    for (const Pair& pair : sketches ? large : std::vector<Pair>{}) {
      const PairCosts costs(comparison, pair, sample.readout.stimuli);
      if (counted.insert(pair.first).second) total += costs.to_sketch(0, level);
      if (counted.insert(pair.second).second) total += costs.to_sketch(1, level);
      total += costs.to_compare(level);
    }
  }
  return total;
}

}  // namespace

bool is_sketched(const Options& options, const Request& request) {
  return options.method == Method::kMonteCarlo && is_integral(request.metric.quantity) &&
         !request.target;
}

bool can_sketch(double noise, double stimuli) {
  return noise < 1 && signal_trace(noise, stimuli) <= kLargestSignal;
}

bool gains_by_products(const Comparison& comparison, double stimuli) {
  const auto is_own = [](const Request& one) { return !one.metric.is_built_in(); };
  return !any_of(comparison.requests, is_own) &&
         (any_sketched(comparison) || all_of(comparison.requests, is_tiled)) &&
         !large_pairs(comparison, stimuli).empty();
}

std::optional<Route> choose_product_route(const Comparison& comparison, double stimuli,
                                          double least_noise) {
  if (!gains_by_products(comparison, stimuli)) return std::nullopt;
  if (any_sketched(comparison)) {
    if (!can_sketch(least_noise, stimuli)) return std::nullopt;
    check_sketch_memory(comparison, stimuli);
  }
  const std::vector<Pair> large = large_pairs(comparison, stimuli);
  const auto cost = [&](Route route) { return tile_operations(comparison, large, stimuli, route); };
  return cost(Route::kGramTiles) < cost(Route::kKernelTiles) ? Route::kGramTiles
                                                             : Route::kKernelTiles;
}

void run_by_products(const Job& job) {
  const Comparison& comparison = job.comparison;
  const Indices sketched = filtered(
      job.integrals, [&](Index k) { return is_sketched(comparison.options, job.request(k)); });
  const Indices tiled = filtered(job.measures, [&](Index k) { return is_tiled(job.request(k)); });
  const Indices all = job.requests();
  // Kernels and moments that are made anyway, or that serve many samples, are quicker than tiles.
  const bool prefers_factors = all.size() > sketched.size() + tiled.size() || job.is_shuffled() ||
                               any_of(job.samples, &Sample::leaves_out);
  job.executor.expect_operations(
      expected_operations(job, !sketched.empty(), !tiled.empty() && !prefers_factors));
  for (const Index request : all)
    std::fill_n(job.values.se + job.cell(request, 0, 0), job.cells(), kOpen);

  const Tile tile = cut_tiles(job, comparison.members.size())[0];
  for (const Index sample : index_range(0, job.samples.size())) {
    const Block block{job, tile, sample, {}};
    const auto is_large = [&](Index pair) { return PairCosts(block, pair).is_large(); };
    const auto takes_tiles = [&](Index pair) {
      return !prefers_factors || std::isinf(PairCosts(block, pair).by_factors());
    };
    const Indices large = filtered(index_range(0, tile.pairs.size()), is_large);
    if (!sketched.empty() && can_sketch(block.readout().noise, block.readout().stimuli))
      compare_by_sketches(block, sketched, large);
    if (!tiled.empty()) compare_by_tiles(block, tiled, filtered(large, takes_tiles));
  }
  fill_by_factors(job);
}

Digest digest(const Comparison& comparison, Index member, const Sample& sample,
              Executor& executor) {
  const Representation& own = comparison.members[member];
  Digest made{{Eigen::MatrixXd(own.stimuli, 0), Eigen::MatrixXd(own.stimuli, 0)}};
  if (any_sketched(comparison) && can_sketch(sample.readout.noise, sample.readout.stimuli)) {
    extend_sketch_of(own, {}, sample, first_sketch_level(comparison.options.draws) + 1, made.sketch,
                     executor);
  }
  if (comparison.route == Route::kGramTiles && own.features &&
      any_of(comparison.requests, is_tiled)) {
    const CentredKernel kernel(own, {}, executor);
    made.squares = overlap_by_gram_tiles(*kernel.features(), *kernel.features(), executor);
  }
  return made;
}

Indices sides_of(const Tile& tile, const Indices& pairs) {
  std::set<Index> sides;
  for (const Index pair : pairs) sides.insert({tile.ends[pair].first, tile.ends[pair].second});
  return {sides.begin(), sides.end()};
}

}  // namespace repcompare
