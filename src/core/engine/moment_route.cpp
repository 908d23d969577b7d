// The route by the moments of features, on which each pair is compared within its own span.

#include <algorithm>

#include "engine/block.h"
#include "representation/span.h"

namespace repcompare {
namespace {

// Each side's features on a sample.
std::vector<Features> sampled_features(const Job& job, const Tile& tile, const Sample& sample) {
  return mapped(tile.sides, [&](const Side& side) {
    const Features& features = *job.comparison.members[side.member].features;
    return features.subset(side.rows(sample, features.stimuli));
  });
}

// `whole` are the moments of all stimuli, if any sample can use them.
Moments sample_moments(const Job& job, const Tile& tile, const Sample& sample,
                       const Moments& whole) {
  if (sample.is_whole()) return whole;
  if (sample.leaves_out) {
    const std::vector<Features> left_out = sampled_features(job, tile, Sample{sample.rows});
    if (auto rest = without_stimuli(whole, left_out, job.executor)) return *std::move(rest);
  }
  return with_stimuli({}, sampled_features(job, tile, sample), job.executor);
}

void compare_in_span(const Job& job, const Tile& tile, Index sample, const Moments& moments,
                     Index pair) {
  const Span span(moments, {tile.ends[pair].first, tile.ends[pair].second}, true, job.executor);
  const Tile alone{{tile.pairs[pair]}, std::vector<Side>(2), {{0, 1}}};
  compare_block({job,
                 alone,
                 sample,
                 {span.kernels(0, job.executor), span.kernels(1, job.executor)},
                 {span.squared_lengths(0), span.squared_lengths(1)}});
}

// The joint moments hold every member, in order.
Tile joint_tile(const Comparison& comparison) {
  Tile tile{index_range(0, comparison.pairs.size()), {}, comparison.pairs};
  for (const Index member : index_range(0, comparison.members.size()))
    tile.sides.push_back({member, false});
  return tile;
}

}  // namespace

void run_on_moments(const Job& job) {
  const Comparison& comparison = job.comparison;
  const bool joint = comparison.route == Route::kJointMoments && !job.is_shuffled();
  const bool uses_whole =
      any_of(job.samples, &Sample::leaves_out) || any_of(job.samples, &Sample::is_whole);
  const bool concurrent = all_of(features_of(comparison.members), &Features::concurrent);
  for (const Tile& tile : joint ? std::vector{joint_tile(comparison)} : cut_tiles(job, 1)) {
    Moments whole = joint ? comparison.moments : Moments{};
    if (!joint && uses_whole)
      whole = with_stimuli({}, sampled_features(job, tile, {}), job.executor);
    job.executor.for_each_job(job.samples.size(), concurrent, [&](Index sample) {
      const Moments moments = sample_moments(job, tile, job.samples[sample], whole);
      // However small a span, its integrals cost as much as factoring this many rows.
      const double size = std::max(2.0 * moments.gram.size / moments.parts.size(), 80.0);
      job.executor.for_each_matrix(size, tile.pairs.size(), [&](Index pair) {
        compare_in_span(job, tile, sample, moments, pair);
      });
    });
  }
}

}  // namespace repcompare
