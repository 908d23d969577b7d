#include "representation/overlaps.h"

#include <algorithm>
#include <cmath>

#include "linalg/column_blocks.h"
#include "linalg/constants.h"
#include "representation/thin_products.h"

namespace repcompare {
namespace {

// Tiles of given kernels fit the cache. Those of features are large enough to repay reading them,
// which takes far longer where only one thread may.
constexpr Index kGivenTile = 120, kFormedTile = 960, kStreamedTile = 4128;
constexpr Index kTileDepth = 512;

// Sets `tile` to the inner products between lines of `first`, from `row` on, and lines of `second`,
// from `col` on. On the diagonal of a symmetric matrix it makes only one half, and mirrors that.
void form_tile(const Features& first, const Features& second, Axis axis, Index row, Index col,
               const Target& tile, Executor& executor) {
  const bool of_stimuli = axis == Axis::kStimuli, symmetric = &first == &second && row == col;
  const Index depth = of_stimuli ? first.width : first.stimuli;
  const auto lines = [&](const Features& features, Index start, Index count, Index done,
                         PaddedMatrix& panel) -> Operand {
    const Index step = std::min(kTileDepth, depth - done);
    if (panel.rows() == 0)
      panel = of_stimuli ? PaddedMatrix(count, step) : PaddedMatrix(step, count);
    if (of_stimuli) {
      features.read(start, done, panel.view().leftCols(step), executor);
      return panel.view().leftCols(step);
    }
    features.read(done, start, panel.view().topRows(step), executor);
    return panel.view().topRows(step).transpose();
  };
  PaddedMatrix left_panel, right_panel;
  for (Index done = 0; done < depth; done += kTileDepth) {
    const Operand left = lines(first, row, tile.rows(), done, left_panel);
    const Operand right = symmetric ? left : lines(second, col, tile.cols(), done, right_panel);
    multiply(left, right.transpose(), tile, executor, done == 0 ? Update::kAssign : Update::kAdd,
             symmetric ? tuned::kOnlyUpperC : tuned::kFull);
  }
  if (symmetric) mirror_upper(tile, executor);
}

// All kernels' tiles together take about 256 MB a thread at most.
Index kernel_tile_size(const std::vector<CentredKernel>& kernels) {
  Index size = kGivenTile;
  for (const CentredKernel& kernel : kernels) {
    if (kernel.features()) size = std::max(size, kernel.concurrent() ? kFormedTile : kStreamedTile);
  }
  const auto fitting = static_cast<Index>(std::sqrt(0x1p25 / kernels.size()));
  return std::min(size, round_up(fitting, kGivenTile));
}

// Of the tiles in one column, from the diagonal down. The others stand for their mirror images too.
Overlaps overlaps_of_strip(const std::vector<CentredKernel>& kernels, const Ends& pairs, Index col,
                           Index size, Executor& executor) {
  const Index stimuli = kernels[0].diagonal().size(), cols = std::min(size, stimuli - col);
  Overlaps sums{Array::Zero(kernels.size()), Array::Zero(pairs.size())};
  std::vector<Eigen::MatrixXd> tiles(kernels.size());
  for (Index row = col; row < stimuli; row += size) {
    throw_if_cancelled();
    const double weight = row == col ? 1 : 2;
    for (Index k = 0; k < sums.own.size(); ++k) {
      tiles[k].resize(std::min(size, stimuli - row), cols);
      kernels[k].read(row, col, tiles[k], executor);
      sums.own[k] += weight * tiles[k].squaredNorm();
    }
    for (Index pair = 0; pair < sums.apart.size(); ++pair) {
      const Eigen::MatrixXd &first = tiles[pairs[pair].first], &second = tiles[pairs[pair].second];
      sums.apart[pair] +=
          weight * tuned::routines().squared_distance(first.data(), second.data(), first.size());
    }
  }
  return sums;
}

}  // namespace

CentredKernel::CentredKernel(const Representation& member, const Indices& rows,
                             Executor& executor) {
  if (member.features) {
    const Features features = member.features->subset(rows);
    const Survey survey = survey_features(features, executor);
    const double factor = survey.centred_trace > 0 ? 1 / std::sqrt(survey.centred_trace) : 0;
    features_ = survey.standard(features, true, factor);
    diagonal_ = squared_lengths(*features_, executor);
    return;
  }
  kernel_ = member.kernels_on(rows, executor).plain;
  const MatrixView kernel = kernel_.view();
  const double scale = unit_scale(kernel.diagonal().cwiseAbs().maxCoeff());
  // Measured from one entry, a large constant neither cancels nor seems to vary.
  const auto shifted = kernel.array() * scale - kernel(0, 0) * scale;
  const auto mean_of = [&](Index col) { return shifted.col(col).mean(); };
  margins_ = map_columns(kernel_.size, kernel_.size, executor, mean_of);
  margins_ += (kernel(0, 0) * scale - margins_.mean()) / 2;
  diagonal_ = kernel.diagonal().array() * scale - 2 * margins_;
  const double unit = 1 / std::max(diagonal_.abs().sum(), kRounding);
  scale_ = scale * unit;
  margins_ *= unit;
  diagonal_ *= unit;
  rounding_ = kRounding * kernel_.size * unit;
}

void CentredKernel::read(Index row, Index col, Target tile, Executor& executor) const {
  if (features_) return form_tile(*features_, *features_, Axis::kStimuli, row, col, tile, executor);
  for (Index j = 0; j < tile.cols(); ++j) {
    tile.col(j) = kernel_.view().col(col + j).segment(row, tile.rows()).array() * scale_ -
                  (margins_.segment(row, tile.rows()) + margins_[col + j]);
  }
}

Overlaps overlaps_by_kernel_tiles(const std::vector<CentredKernel>& kernels, const Ends& pairs,
                                  Executor& executor) {
  const Index size = kernel_tile_size(kernels);
  const bool concurrent = all_of(kernels, &CentredKernel::concurrent);
  std::vector<Overlaps> strips(count_blocks(kernels[0].diagonal().size(), size));
  executor.for_each_job(strips.size(), concurrent, [&](Index strip) {
    strips[strip] = overlaps_of_strip(kernels, pairs, strip * size, size, executor);
  });
  for (std::size_t strip = 1; strip < strips.size(); ++strip) {
    strips[0].own += strips[strip].own;
    strips[0].apart += strips[strip].apart;
  }
  return strips[0];
}

double overlap_by_gram_tiles(const Features& first, const Features& second, Executor& executor) {
  const bool concurrent = first.concurrent && second.concurrent, same = &first == &second;
  const Index size = concurrent ? kFormedTile : kStreamedTile;
  const Index down = count_blocks(first.width, size), across = count_blocks(second.width, size);
  Array squares = Array::Zero(down * across);
  executor.for_each_job(squares.size(), concurrent, [&](Index index) {
    const Index row = index % down * size, col = index / down * size;
    if (same && row < col) return;
    Eigen::MatrixXd tile(std::min(size, first.width - row), std::min(size, second.width - col));
    form_tile(first, second, Axis::kFeatures, row, col, tile, executor);
    squares[index] = (same && row > col ? 2 : 1) * tile.squaredNorm();
  });
  return squares.sum();
}

}  // namespace repcompare
