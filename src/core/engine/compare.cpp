// Shares out the requests among the routes, and the pairs among tiles.

#include <algorithm>
#include <map>
#include <tuple>

#include "engine/product_route.h"

namespace repcompare {
namespace {

// The first request that rests on the same numbers as this one.
Index leader_of(const std::vector<Request>& requests, Index index) {
  const auto source = [](const Request& one) {
    return std::tie(one.metric.quantity, one.metric.measure, one.metric.parameter, one.readouts,
                    one.target);
  };
  Index leader = 0;
  while (source(requests[leader]) != source(requests[index])) ++leader;
  return leader;
}

void check_neighbours(const Metric& metric, const std::vector<Sample>& samples) {
  for (const Sample& sample : samples) {
    if (metric.parameter_name != "k" || metric.parameter < sample.readout.stimuli) continue;
    throw Error("stimuli",
                text(quote(metric.name), " needs at least ", std::llround(metric.parameter) + 1,
                     " stimuli, not ", std::llround(sample.readout.stimuli), "."));
  }
}

// The units of work that each pair reports on each sample.
double count_passes(const Job& job) {
  return job.measures.size() + (job.integrals.empty() ? 0 : 1) + (job.closed_forms.empty() ? 0 : 1);
}

}  // namespace

// The delta method, which stays finite where a root's argument cannot be told from zero.
Estimate transformed(const Transform& transform, Estimate found) {
  if (std::isnan(found.value)) return {kUndefined, kUndefined};
  return {transform.value(found.value),
          found.se > 0 ? found.se * transform.slope(std::max(found.value, found.se / 4)) : 0};
}

Indices Side::rows(const Sample& sample, Index stimuli) const {
  if (second && sample.is_shuffled()) return sample.other_rows;
  if (!sample.leaves_out) return sample.rows;
  Indices kept = index_range(0, stimuli);
  for (const Index row : sample.rows) kept[row] = -1;
  return filtered(std::move(kept), [](Index row) { return row >= 0; });
}

std::vector<Tile> cut_tiles(const Job& job, Index band) {
  // Within a tile, a few first members stay in the cache while the second ones pass.
  constexpr Index kCached = 8;
  const std::vector<Pair>& pairs = job.comparison.pairs;
  const auto tile_of = [&](Index pair) {
    return Pair(pairs[pair].first / band, pairs[pair].second / band);
  };
  const auto place = [&](Index pair) {
    return std::tuple(tile_of(pair), pairs[pair].first / kCached, pairs[pair].second, pair);
  };
  Indices order = index_range(0, pairs.size());
  std::sort(order.begin(), order.end(),
            [&](Index left, Index right) { return place(left) < place(right); });

  std::vector<Tile> tiles;
  std::map<std::pair<Index, bool>, Index> known;
  const auto side_of = [&](Index member, bool second) {
    const auto [entry, added] = known.try_emplace({member, second}, known.size());
    if (added) tiles.back().sides.push_back({member, second});
    return entry->second;
  };
  const bool shuffled = job.is_shuffled();
  for (const Index pair : order) {
    if (tiles.empty() || tile_of(pair) != tile_of(tiles.back().pairs[0])) {
      tiles.emplace_back();
      known.clear();
    }
    const Index from = side_of(pairs[pair].first, false),
                to = side_of(pairs[pair].second, shuffled);
    tiles.back().pairs.push_back(pair);
    tiles.back().ends.emplace_back(from, to);
  }
  return tiles;
}

void compare_block(const Block& block, const std::vector<Summaries>& steady) {
  const Summaries none;
  compare_closed_forms(block);
  compare_integrals(block);
  for (std::size_t k = 0; k < block.job.measures.size(); ++k)
    compare_summaries(block, block.job.measures[k], steady.empty() ? none : steady[k]);
}

void compare(const Comparison& comparison, const std::vector<Sample>& samples, const Values& values,
             Executor& executor) {
  const std::vector<Request>& requests = comparison.requests;
  const Index count = count_of(requests);
  Job on_kernels{comparison, samples, values, executor}, on_moments = on_kernels;
  for (Index index = 0; index < count; ++index) {
    const Metric& metric = requests[index].metric;
    check_neighbours(metric, samples);
    if (!metric.is_built_in() || leader_of(requests, index) != index) continue;
    Job& job = takes_moments(comparison, metric) ? on_moments : on_kernels;
    Indices& of_spectrum = is_integral(metric.quantity) ? job.integrals : job.closed_forms;
    (metric.measure != nullptr ? job.measures : of_spectrum).push_back(index);
  }
  const Index slab = on_kernels.cells();
  if (is_by_products(comparison.route)) {
    run_by_products(on_kernels);
  } else {
    executor.expect_units(slab * (count_passes(on_kernels) + count_passes(on_moments)));
    if (count_passes(on_kernels) > 0) run_on_kernels(on_kernels);
    if (count_passes(on_moments) > 0) run_on_moments(on_moments);
  }

  for (Index index = count - 1; index >= 0; --index) {  // Leaders come last.
    const Metric& metric = requests[index].metric;
    const Index from = leader_of(requests, index) * slab, to = index * slab;
    for (Index k = 0; k < slab && metric.is_built_in(); ++k)
      values.set(to + k, transformed(metric.transform, values.get(from + k)));
  }
}

}  // namespace repcompare
