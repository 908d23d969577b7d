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
  bool integrals = false, closed_forms = false;
  for (const Index index : job.of_spectra) {
    (is_integral(job.request(index).metric.quantity) ? integrals : closed_forms) = true;
  }
  return job.of_measures.size() + (integrals ? 1 : 0) + (closed_forms ? 1 : 0);
}

}  // namespace

// The delta method, which stays finite where a root's argument cannot be told from zero.
Estimate transformed(const Transform& transform, Estimate found) {
  if (std::isnan(found.value)) return {kUndefined, kUndefined};
  return {transform.value(found.value),
          found.se > 0 ? found.se * transform.slope(std::max(found.value, found.se / 4)) : 0};
}

Indices Side::rows(const Sample& sample, Index stimuli) const {
  if (second && !sample.other_rows.empty()) return sample.other_rows;
  if (!sample.leaves_out) return sample.rows;
  Indices kept = index_range(0, stimuli);
  for (const Index row : sample.rows) kept[row] = -1;
  kept.erase(std::remove(kept.begin(), kept.end(), -1), kept.end());
  return kept;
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
  const bool shuffled = is_shuffled(job.samples);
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

void compare(const Comparison& comparison, const std::vector<Sample>& samples, const Values& values,
             Executor& executor) {
  const std::vector<Request>& requests = comparison.requests;
  const auto count = static_cast<Index>(requests.size());
  Job on_kernels{comparison, samples, {}, {}, values, executor}, on_moments = on_kernels;
  for (Index index = 0; index < count; ++index) {
    const Metric& metric = requests[index].metric;
    check_neighbours(metric, samples);
    if (!metric.is_built_in() || leader_of(requests, index) != index) continue;
    Job& job = takes_moments(comparison, metric) ? on_moments : on_kernels;
    (metric.measure != nullptr ? job.of_measures : job.of_spectra).push_back(index);
  }
  const auto slab = static_cast<Index>(comparison.pairs.size() * samples.size());
  if (is_by_products(comparison.route)) {
    run_by_products(on_kernels);
  } else {
    executor.expect_units(slab * (count_passes(on_kernels) + count_passes(on_moments)));
    if (count_passes(on_kernels) > 0) run_on_kernels(on_kernels);
    if (count_passes(on_moments) > 0) run_on_moments(on_moments);
  }

  for (Index index = count - 1; index >= 0; --index) {  // Leaders come last.
    const Index from = leader_of(requests, index) * slab, to = index * slab;
    for (Index k = 0; k < slab && requests[index].metric.is_built_in(); ++k) {
      const Estimate found = transformed(requests[index].metric.transform,
                                         {values.estimate[from + k], values.se[from + k]});
      values.estimate[to + k] = found.value;
      values.se[to + k] = found.se;
    }
  }
}

}  // namespace repcompare
