// Runs a measure on a block: a summary of each side, and a distance for each pair of those.

#include <algorithm>
#include <functional>

#include "engine/block.h"
#include "linalg/order.h"

namespace repcompare {
namespace {

void for_each_of_step(const Block& block, bool factors, std::size_t tasks,
                      const Executor::Task& task) {
  const auto count = static_cast<Index>(tasks);
  const auto size = static_cast<double>(block.size());
  if (factors) return block.job.executor.for_each_matrix(size, count, task);
  block.job.executor.share(4 * kOperationsPerEntry * size * size * count, count, task);
}

}  // namespace

measures::Input measure_input(const Request& request, const Kernels& kernels,
                              const Readout& readout) {
  const MatrixView kernel = kernels.view(request.metric.drops_mean(readout.center));
  const double largest = tuned::routines().largest_magnitude(kernel.data(), kernel.size());
  return {kernel, largest > 0 ? 1 / largest : 1, request.metric.parameter, readout,
          request.readouts};
}

Summaries summarise(const Block& block, Index request, const Indices& sides) {
  const Metric& metric = block.job.request(request).metric;
  Summaries summaries(block.kernels.size());
  for_each_of_step(block, metric.has(kFactorsKernels), sides.size(), [&](Index task) {
    const Index side = sides[task];
    measures::Input input =
        measure_input(block.job.request(request), block.kernels[side], block.readout());
    if (!block.squared_lengths.empty()) input.squared_lengths = block.squared_lengths[side];
    summaries[side] = metric.measure(input, block.job.executor);
  });
  return summaries;
}

void compare_summaries(const Block& block, Index request, const Summaries& steady) {
  const auto changes = [&](Index side) { return steady.empty() || !steady[side]; };
  Summaries own =
      summarise(block, request, filtered(index_range(0, block.kernels.size()), changes));
  const Indices& order = block.job.samples[block.sample].other_rows;
  for (const Index side : index_range(0, order.empty() ? 0 : steady.size())) {
    if (block.tile.sides[side].second && steady[side] && *steady[side])
      own[side] = (*steady[side])->reordered(order);
  }
  const auto summary = [&](Index side) { return (own[side] ? own : steady)[side]->get(); };
  const bool factors = block.job.request(request).metric.has(kFactorsPairs);
  for_each_of_step(block, factors, block.tile.ends.size(), [&](Index pair) {
    auto [from, to] = block.tile.ends[pair];
    if (precedes(block.kernels[to].plain.view(), block.kernels[from].plain.view()))
      std::swap(from, to);
    const measures::Summary *first = summary(from), *second = summary(to);
    block.write(request, pair,
                {first && second ? first->distance(*second, block.job.executor) : kUndefined, 0});
    block.job.executor.report_done(1);
  });
}

}  // namespace repcompare
