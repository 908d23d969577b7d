// The route by kernels of the samples' stimuli, in memory that does not grow with the numbers of
// members and samples.

#include <algorithm>
#include <cmath>

#include "engine/block.h"

namespace repcompare {
namespace {

// A tile is small enough for the cache if that leaves it many members, and else for 2 GB.
Index band_in_memory(const Job& job) {
  double stimuli = 0;
  for (const Sample& sample : job.samples) stimuli = std::max(stimuli, sample.readout.stimuli);
  // Under shuffles, each measure keeps its summaries of the unshuffled side.
  const double matrices = 6.0 + (is_shuffled(job.samples) ? job.of_measures.size() / 2.0 : 0);
  const auto fitting = [&](double bytes) { return bytes / (8 * matrices * stimuli * stimuli); };
  const auto band = static_cast<Index>(
      std::clamp(std::max(fitting(0x1p25), std::min(fitting(0x1p31), 32.0)), 4.0, 256.0));
  const auto members = static_cast<Index>(job.comparison.members.size());
  return members <= 2 * band ? members : band;
}

Block kernel_block(const Job& job, const Tile& tile, Index sample, bool concurrent) {
  Block block{job, tile, sample, std::vector<Kernels>(tile.sides.size())};
  const double entries = concurrent ? std::pow(block.readout().stimuli, 2) * tile.sides.size() : 0;
  const bool copies = !job.samples[sample].rows.empty() || !job.samples[sample].other_rows.empty();
  job.executor.share(
      copies ? kOperationsPerEntry * entries : 0, tile.sides.size(), [&](Index side) {
        const Representation& member = job.comparison.members[tile.sides[side].member];
        block.kernels[side] = member.kernels_on(
            tile.sides[side].rows(job.samples[sample], member.stimuli), job.executor);
      });
  return block;
}

// The sides that one summary serves on all samples, as the unshuffled ones of a permutation test.
Indices steady_sides(const Job& job, const Tile& tile) {
  const Sample& first = job.samples[0];
  const bool steady =
      (job.samples.size() > 1 || is_shuffled(job.samples)) &&
      std::all_of(job.samples.begin(), job.samples.end(), [&](const Sample& sample) {
        return sample.rows == first.rows && sample.readout.noise == first.readout.noise &&
               sample.readout.center == first.readout.center;
      });
  Indices sides;
  for (Index side = 0; steady && side < static_cast<Index>(tile.sides.size()); ++side) {
    if (!tile.sides[side].second) sides.push_back(side);
  }
  return sides;
}

// For each request, the summaries that serve all samples. Those that can be reordered serve the
// shuffled sides too.
std::vector<Summaries> steady_summaries(const Job& job, Tile tile, bool concurrent) {
  std::vector<Summaries> steady(job.comparison.requests.size());
  const Indices sides = steady_sides(job, tile), all = index_range(0, tile.sides.size());
  if (sides.empty()) return steady;
  for (Side& side : tile.sides) side.second = false;
  const Block unshuffled = kernel_block(job, tile, 0, concurrent);
  for (const Index request : job.of_measures) {
    const bool reorders = job.request(request).metric.reorders && job.samples[0].rows.empty();
    steady[request] = summarise(unshuffled, request, reorders ? all : sides);
  }
  return steady;
}

}  // namespace

void run_on_kernels(const Job& job) {
  const bool concurrent = are_concurrent(job.comparison.members);
  for (const Tile& tile : cut_tiles(job, band_in_memory(job))) {
    const std::vector<Summaries> steady = steady_summaries(job, tile, concurrent);
    job.executor.for_each_job(job.samples.size(), concurrent, [&](Index sample) {
      const Block block = kernel_block(job, tile, sample, concurrent);
      compare_spectra(block);
      for (const Index request : job.of_measures)
        compare_summaries(block, request, steady[request]);
    });
  }
}

}  // namespace repcompare
