#include "engine/product_route.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "engine/pair_costs.h"
#include "representation/overlaps.h"
#include "spectrum/sketched_spectrum.h"

namespace repcompare {
namespace {

// Beyond this trace of the signal, rounding in the sketches would be large beside the residuals.
constexpr double kLargestSignal = 1e5;

bool is_tiled(const Request& request) { return request.metric.form != nullptr; }

template <class Chosen>
bool any_request(const Comparison& comparison, const Chosen& chosen) {
  return std::any_of(comparison.requests.begin(), comparison.requests.end(), chosen);
}

bool any_sketched(const Comparison& comparison) {
  return any_request(comparison,
                     [&](const Request& one) { return is_sketched(comparison.options, one); });
}

bool all_tiled(const Comparison& comparison) {
  return std::all_of(comparison.requests.begin(), comparison.requests.end(), is_tiled);
}

std::vector<Pair> large_pairs(const Comparison& comparison, double stimuli) {
  std::vector<Pair> large;
  for (const Pair& pair : comparison.pairs) {
    if (PairCosts(comparison, pair, stimuli).is_large()) large.push_back(pair);
  }
  return large;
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

// A job's requests, by what serves them.
struct Shares {
  Indices sketched, tiled, factored;
};

Shares share_requests(const Job& job) {
  Shares shares;
  for (const Index index : job.of_spectra) {
    (is_sketched(job.comparison.options, job.request(index)) ? shares.sketched : shares.factored)
        .push_back(index);
  }
  for (const Index index : job.of_measures) {
    (is_tiled(job.request(index)) ? shares.tiled : shares.factored).push_back(index);
  }
  return shares;
}

// The positions in a block's tile of the pairs whose costs are `chosen`.
template <class Chosen>
Indices pairs_costing(const Block& block, const Chosen& chosen) {
  const Comparison& comparison = block.job.comparison;
  Indices pairs;
  for (const Index pair : index_range(0, block.tile.pairs.size())) {
    const PairCosts costs(comparison, comparison.pairs[block.tile.pairs[pair]],
                          block.readout().stimuli);
    if (chosen(costs)) pairs.push_back(pair);
  }
  return pairs;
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
  return !any_request(comparison, is_own) && (any_sketched(comparison) || all_tiled(comparison)) &&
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
  const Shares shares = share_requests(job);
  // Kernels and moments that are made anyway, or that serve many samples, are quicker than tiles.
  const bool prefers_factors = !shares.factored.empty() || is_shuffled(job.samples) ||
                               std::any_of(job.samples.begin(), job.samples.end(),
                                           [](const Sample& one) { return one.leaves_out; });
  job.executor.expect_operations(expected_operations(job, !shares.sketched.empty(),
                                                     !shares.tiled.empty() && !prefers_factors));

  const Tile tile = cut_tiles(job, job.comparison.members.size())[0];
  const Cells all(tile.pairs.size() * job.samples.size(), true);
  Cells unsketched = all, untiled = all;
  for (const Index sample : index_range(0, job.samples.size())) {
    const Block block{job, tile, sample, {}};
    const auto close = [&](Cells& cells, const Indices& pairs) {
      for (const Index pair : pairs) cells[sample * tile.pairs.size() + tile.pairs[pair]] = false;
    };
    if (!shares.sketched.empty() && can_sketch(block.readout().noise, block.readout().stimuli)) {
      const Indices large =
          pairs_costing(block, [](const PairCosts& costs) { return costs.is_large(); });
      close(unsketched, compare_by_sketches(block, shares.sketched, large));
    }
    const Indices tiled = pairs_costing(block, [&](const PairCosts& costs) {
      return costs.is_large() && (!prefers_factors || std::isinf(costs.by_factors()));
    });
    if (!shares.tiled.empty() && !tiled.empty()) compare_by_tiles(block, shares.tiled, tiled);
    close(untiled, tiled);
  }

  std::map<Cells, Indices> rest;  // Requests that lack the same cells share their kernels.
  for (const Index request : shares.sketched) rest[unsketched].push_back(request);
  for (const Index request : shares.tiled) rest[untiled].push_back(request);
  for (const Index request : shares.factored) rest[all].push_back(request);
  for (const auto& [open, requests] : rest) fill_by_factors(job, requests, open);
}

Digest digest(const Comparison& comparison, Index member, const Sample& sample,
              Executor& executor) {
  const Representation& own = comparison.members[member];
  Digest made{{Eigen::MatrixXd(own.stimuli, 0), Eigen::MatrixXd(own.stimuli, 0)}};
  if (any_sketched(comparison) && can_sketch(sample.readout.noise, sample.readout.stimuli)) {
    extend_sketch_of(own, {}, sample, first_sketch_level(comparison.options.draws) + 1, made.sketch,
                     executor);
  }
  if (comparison.route == Route::kGramTiles && own.features && any_request(comparison, is_tiled)) {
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

bool are_concurrent(const Block& block, const Indices& sides) {
  return std::all_of(sides.begin(), sides.end(), [&](Index side) {
    const auto& features = block.member(side).features;
    return !features || features->concurrent;
  });
}

}  // namespace repcompare
