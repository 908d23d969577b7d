// Hands what products could not serve to the routes that factor.

#include <algorithm>
#include <map>

#include "engine/product_route.h"
#include "linalg/order.h"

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

// Computes every pair that has an `open` cell on every sample that has one, and keeps those cells.
void fill_cells(const Job& job, const Indices& requests, const Indices& open) {
  const Index all_pairs = count_of(job.comparison.pairs);
  const Indices pairs = distinct(mapped(open, [&](Index cell) { return cell % all_pairs; }));
  const Indices places = distinct(mapped(open, [&](Index cell) { return cell / all_pairs; }));
  const std::vector<Sample> samples = mapped(places, [&](Index k) { return job.samples[k]; });
  job.executor.restart_progress();
  const Comparison part = on_factoring_route(part_of(job.comparison, pairs, requests),
                                             most_stimuli(samples), job.executor);
  Array estimate(pairs.size() * samples.size() * requests.size()), se(estimate.size());
  job.executor.restart_progress();
  compare(part, samples, {estimate.data(), se.data()}, job.executor);

  for (Index from = 0; from < estimate.size(); ++from) {
    const Index column = from / pairs.size();
    const Index to = job.cell(requests[column / places.size()], places[column % places.size()],
                              pairs[from % pairs.size()]);
    if (job.values.se[to] == kOpen) job.values.set(to, {estimate[from], se[from]});
  }
}

}  // namespace

void fill_by_factors(const Job& job) {
  std::map<Indices, Indices> lacking;  // Requests that lack the same cells share their kernels.
  for (const Index request : job.requests()) {
    const double* se = job.values.se + job.cell(request, 0, 0);
    const Indices open =
        filtered(index_range(0, job.cells()), [&](Index k) { return se[k] == kOpen; });
    if (!open.empty()) lacking[open].push_back(request);
  }
  for (const auto& [open, requests] : lacking) fill_cells(job, requests, open);
}

}  // namespace repcompare
