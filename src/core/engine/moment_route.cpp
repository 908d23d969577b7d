// The route by the moments of features, on which each pair is compared within its own span.

#include <algorithm>

#include "engine/block.h"
#include "representation/span.h"

namespace repcompare {
namespace {

// rows_of(side) are the stimuli of each side, or none for all.
template <class Rows>
std::vector<Features> sampled_features(const Job& job, const Tile& tile, const Rows& rows_of) {
  std::vector<Features> sampled;
  for (const Side& side : tile.sides) {
    const Features& features = *job.comparison.members[side.member].features;
    Indices rows = rows_of(side);
    sampled.push_back(rows.empty() ? features : features.subset(std::move(rows)));
  }
  return sampled;
}

// `whole` are the moments of all stimuli, if any sample can use them.
Moments sample_moments(const Job& job, const Tile& tile, const Sample& sample,
                       const Moments& whole) {
  if (sample.rows.empty() && sample.other_rows.empty()) return whole;
  if (sample.leaves_out) {
    const auto left_out =
        sampled_features(job, tile, [&](const Side& /*side*/) { return sample.rows; });
    if (auto rest = without_stimuli(whole, left_out, job.executor)) return *std::move(rest);
  }
  const Index stimuli = job.comparison.members[0].stimuli;
  return with_stimuli(
      {}, sampled_features(job, tile, [&](const Side& side) { return side.rows(sample, stimuli); }),
      job.executor);
}

void compare_in_span(const Job& job, const Tile& tile, Index sample, const Moments& moments,
                     Index pair) {
  const Span span(moments, {tile.ends[pair].first, tile.ends[pair].second}, true, job.executor);
  const Tile alone{{tile.pairs[pair]}, std::vector<Side>(2), {{0, 1}}};
  const Block block{job,
                    alone,
                    sample,
                    {span.kernels(0, job.executor), span.kernels(1, job.executor)},
                    {span.squared_lengths(0), span.squared_lengths(1)}};
  compare_spectra(block);
  for (const Index request : job.of_measures) compare_summaries(block, request, {});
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
  const bool joint = comparison.route == Route::kJointMoments && !is_shuffled(job.samples);
  const bool uses_whole =
      std::any_of(job.samples.begin(), job.samples.end(), [](const Sample& one) {
        return one.leaves_out || (one.rows.empty() && one.other_rows.empty());
      });
  const bool concurrent =
      std::all_of(comparison.members.begin(), comparison.members.end(),
                  [](const Representation& one) { return one.features->concurrent; });
  for (const Tile& tile : joint ? std::vector{joint_tile(comparison)} : cut_tiles(job, 1)) {
    Moments whole = joint ? comparison.moments : Moments{};
    if (!joint && uses_whole) {
      whole = with_stimuli(
          {}, sampled_features(job, tile, [](const Side& /*side*/) { return Indices{}; }),
          job.executor);
    }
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
