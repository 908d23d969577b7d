// Hands what products could not serve to the routes that factor.

#include <algorithm>
#include <map>
#include <set>

#include "engine/product_route.h"

namespace repcompare {
namespace {

// Some pairs and requests as a comparison of their own, whose values are not transformed.
Comparison part_of(const Comparison& comparison, const Indices& pairs, const Indices& requests) {
  Comparison part{{}, {}, {}, comparison.options};
  std::map<Index, Index> places;
  const auto place_of = [&](Index member) {
    const auto [entry, added] = places.try_emplace(member, places.size());
    if (added) part.members.push_back(comparison.members[member]);
    return entry->second;
  };
  for (const Index pair : pairs) {
    const Index from = place_of(comparison.pairs[pair].first);
    part.pairs.emplace_back(from, place_of(comparison.pairs[pair].second));
  }
  for (const Index request : requests) {
    part.requests.push_back(comparison.requests[request]);
    part.requests.back().metric.transform = {};
  }
  return part;
}

}  // namespace

// Computes every pair that has an open cell on every sample that has one, and keeps the open cells.
void fill_by_factors(const Job& job, const Indices& requests, const Cells& open) {
  const auto all_pairs = static_cast<Index>(job.comparison.pairs.size());
  std::set<Index> open_pairs, open_samples;
  for (const Index cell : index_range(0, open.size())) {
    if (!open[cell]) continue;
    open_pairs.insert(cell % all_pairs);
    open_samples.insert(cell / all_pairs);
  }
  if (open_pairs.empty()) return;
  std::vector<Sample> samples;
  double stimuli = 0;
  for (const Index sample : open_samples) {
    samples.push_back(job.samples[sample]);
    stimuli = std::max(stimuli, samples.back().readout.stimuli);
  }
  job.executor.restart_progress();
  const Comparison part =
      on_factoring_route(part_of(job.comparison, {open_pairs.begin(), open_pairs.end()}, requests),
                         stimuli, job.executor);
  Array estimate(open_pairs.size() * samples.size() * requests.size()), se(estimate.size());
  job.executor.restart_progress();
  compare(part, samples, {estimate.data(), se.data()}, job.executor);

  Index from = 0;
  for (const Index request : requests) {
    for (const Index sample : open_samples) {
      for (const Index pair : open_pairs) {
        const Index cell = sample * all_pairs + pair, to = request * open.size() + cell;
        if (open[cell])
          std::tie(job.values.estimate[to], job.values.se[to]) =
              std::pair(estimate[from], se[from]);
        ++from;
      }
    }
  }
}

}  // namespace repcompare
