// The route by kernels of the samples' stimuli, in memory that does not grow with the numbers of
// members and samples.

#include <algorithm>
#include <cmath>

#include "engine/block.h"

namespace repcompare {
namespace {

// A tile is small enough for the cache if that leaves it many members, and else for 2 GB.
Index band_in_memory(const Job& job) {
  const double stimuli = most_stimuli(job.samples);
  // Under shuffles, each measure keeps its summaries of the unshuffled side.
  const double matrices = 6.0 + (job.is_shuffled() ? job.measures.size() / 2.0 : 0);
  const auto fitting = [&](double bytes) { return bytes / (8 * matrices * stimuli * stimuli); };
  const auto band = static_cast<Index>(
      std::clamp(std::max(fitting(0x1p25), std::min(fitting(0x1p31), 32.0)), 4.0, 256.0));
  const Index members = count_of(job.comparison.members);
  return members <= 2 * band ? members : band;
}

Block kernel_block(const Job& job, const Tile& tile, Index sample, bool concurrent) {
  Block block{job, tile, sample, std::vector<Kernels>(tile.sides.size())};
  const bool copies = concurrent && !job.samples[sample].is_whole();
  const double entries = copies ? std::pow(block.readout().stimuli, 2) * tile.sides.size() : 0;
  job.executor.share(kOperationsPerEntry * entries, tile.sides.size(), [&](Index side) {
    block.kernels[side] = block.member(side).kernels_on(block.rows(side), job.executor);
  });
  return block;
}

// Whether the samples differ by shuffles alone, as those of a permutation test do.
bool only_shuffles(const Job& job) {
  const Sample& first = job.samples[0];
  return (job.samples.size() > 1 || first.is_shuffled()) && all_of(job.samples, [&](auto& other) {
           return other.rows == first.rows && other.readout.noise == first.readout.noise;
         });
}

// For each measure, the summaries that serve all samples: those of the unshuffled sides, and those
// that can be reordered.
std::vector<Summaries> steady_summaries(const Job& job, Tile tile, bool concurrent) {
  if (!only_shuffles(job)) return {};
  const Indices all = index_range(0, tile.sides.size());
  const Indices firsts = filtered(all, [&](Index side) { return !tile.sides[side].second; });
  for (Side& side : tile.sides) side.second = false;
  const Block unshuffled = kernel_block(job, tile, 0, concurrent);
  return mapped(job.measures, [&](Index request) {
    const bool reorders = job.request(request).metric.has(kReorders) && job.samples[0].rows.empty();
    return summarise(unshuffled, request, reorders ? all : firsts);
  });
}

}  // namespace

void run_on_kernels(const Job& job) {
  const bool concurrent = all_of(job.comparison.members, &Representation::concurrent);
  for (const Tile& tile : cut_tiles(job, band_in_memory(job))) {
    const std::vector<Summaries> steady = steady_summaries(job, tile, concurrent);
    job.executor.for_each_job(job.samples.size(), concurrent, [&](Index sample) {
      compare_block(kernel_block(job, tile, sample, concurrent), steady);
    });
  }
}

}  // namespace repcompare
