#include "gram.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "constants.h"
#include "tuned.h"

namespace repcompare {
namespace {

constexpr Index kPanelRows = 2048;
constexpr Index kRowsPerTask = 256;
constexpr Index kTile = 96;

double read(const Feature& feature, Index row) {
  if (feature.doubles != nullptr) return feature.doubles[row] * feature.scale - feature.shift;
  const int value = feature.integers[row];
  if (value == std::numeric_limits<int>::min()) return kUndefined;
  return value * feature.scale - feature.shift;
}

// Copies `count` stimuli from `first` on into the columns of the panel from `target` on.
void pack(const std::vector<Representation>& representations, Index first, Index count,
          Index target, PaddedMatrix& panel) {
  auto block = panel.view().middleCols(target, count);
  block.row(0).setOnes();
  Index start = 1;
  for (const Representation& features : representations) {
    const auto width = static_cast<Index>(features.size());
    for (Index j = 0; j < width; ++j) {
      const Feature feature = features[j];
      for (Index i = 0; i < count; ++i) block(start + j, i) = read(feature, first + i);
    }
    block.row(start + width) = block.middleRows(start, width).colwise().squaredNorm();
    start += width + 1;
  }
}

}  // namespace

Eigen::MatrixXd joint_gram(const std::vector<Representation>& representations, Index rows,
                           Executor& executor) {
  Index width = 1;
  for (const Representation& features : representations) {
    width += static_cast<Index>(features.size()) + 1;
  }
  // Threads share out the tiles, not the rows, so the sums do not depend on their number.
  std::vector<std::pair<Index, Index>> tiles;
  for (Index col = 0; col < width; col += kTile) {
    for (Index row = 0; row <= col; row += kTile) tiles.emplace_back(row, col);
  }

  PaddedMatrix panel(width, std::min(kPanelRows, rows)), gram(width, width);
  for (Index first = 0; first < rows; first += kPanelRows) {
    const Index depth = std::min(kPanelRows, rows - first);
    executor.for_each((depth + kRowsPerTask - 1) / kRowsPerTask, [&](Index task) {
      const Index target = task * kRowsPerTask;
      pack(representations, first + target, std::min(kRowsPerTask, depth - target), target, panel);
    });
    executor.for_each(static_cast<Index>(tiles.size()), [&](Index task) {
      const auto [row, col] = tiles[task];
      tuned::routines().multiply(
          {std::min(kTile, width - row), std::min(kTile, width - col), depth, panel.at(row, 0),
           panel.stride(), panel.at(col, 0), panel.stride(), 1, gram.at(row, col), gram.stride(),
           row == col ? tuned::kOnlyUpperC : tuned::kFull, tuned::Update::kAdd});
    });
    executor.report_done(depth);
  }
  return gram.view().selfadjointView<Eigen::Upper>();
}

}  // namespace repcompare
