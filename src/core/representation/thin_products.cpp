#include "representation/thin_products.h"

#include <algorithm>
#include <cmath>

#include "linalg/column_blocks.h"
#include "linalg/constants.h"

namespace repcompare {
namespace {

// A tile stays in the second cache, and its columns are long enough to be fetched quickly.
constexpr Index kTileStimuli = 512, kTileFeatures = 64;

using TileVisit = std::function<void(Index row, Index col, const Target& tile)>;

// Each task takes a strip of the `owned` axis, and visits its tiles in order. `offset` is added to
// the rows.
void visit_strips(const Features& features, Axis owned, Index offset, Executor& executor,
                  const TileVisit& visit) {
  const Index height = std::min(kTileStimuli, count_blocks(features.stimuli, 8));
  const Index down = count_blocks(features.stimuli, height);
  const Index across = count_blocks(features.width, kTileFeatures);
  const bool by_row = owned == Axis::kStimuli;
  executor.for_each(by_row ? down : across, [&](Index strip) {
    PaddedMatrix scratch(height, kTileFeatures);
    for (Index step = 0; step < (by_row ? across : down); ++step) {
      throw_if_cancelled();
      const Index row = (by_row ? strip : step) * height;
      const Index col = (by_row ? step : strip) * kTileFeatures;
      const Target tile = scratch.view().topLeftCorner(
          std::min(height, features.stimuli - row), std::min(kTileFeatures, features.width - col));
      features.read(row, col, tile);
      visit(offset + row, col, tile);
    }
  });
}

// The same for any source. One that threads may not call is read a slab of stimuli at a time.
void visit_tiles(const Features& features, Axis owned, Executor& executor, const TileVisit& visit) {
  if (features.concurrent) return visit_strips(features, owned, 0, executor, visit);
  const Index step = round_up(count_blocks(1 << 21, features.width), 64);
  // A last step for each feature is taken later, on tiles that are in the cache.
  Features source = features;
  const bool defers = !source.steps.empty() && source.steps.back()->axis == Axis::kFeatures;
  if (defers) source.steps.pop_back();
  Eigen::MatrixXd slab;
  for (Index row = 0; row < features.stimuli; row += step) {
    slab.resize(std::min(step, features.stimuli - row), features.width);
    source.read(row, 0, slab, executor);
    Features held = columns_in_place(view_of(slab));
    if (defers) held.steps = {features.steps.back()};
    visit_strips(held, owned, row, executor, visit);
  }
}

PaddedMatrix as_thin_rows(const Eigen::MatrixXd& vectors) {
  PaddedMatrix rows(round_up(vectors.cols(), tuned::kThinRows), vectors.rows());
  rows.view().topRows(vectors.cols()) = vectors.transpose();
  return rows;
}

// Adds `left` from column `first` on, times `right`, to `sums` from column `at` on. The few vectors
// are the rows of those two, so that a tile is used as it lies and needs no packing.
void add_thin_product(const PaddedMatrix& left, Index first, const Operand& right,
                      PaddedMatrix& sums, Index at, Executor& executor) {
  tuned::routines().multiply_thin({left.rows(), right.cols, right.rows, left.at(0, first),
                                   left.stride(), right.entries.data, right.entries.down,
                                   right.entries.across, sums.at(0, at), sums.stride()});
  executor.report_operations(2.0 * left.rows() * right.rows * right.cols);
}

// V X, for vectors in the rows of V.
PaddedMatrix rows_times(const PaddedMatrix& vectors, const Features& features, Executor& executor) {
  PaddedMatrix sums(vectors.rows(), features.width);
  visit_tiles(features, Axis::kFeatures, executor, [&](Index row, Index col, const Target& tile) {
    add_thin_product(vectors, row, tile, sums, col, executor);
  });
  return sums;
}

// V X'
PaddedMatrix rows_times_transpose(const PaddedMatrix& vectors, const Features& features,
                                  Executor& executor) {
  PaddedMatrix sums(vectors.rows(), features.stimuli);
  visit_tiles(features, Axis::kStimuli, executor, [&](Index row, Index col, const Target& tile) {
    add_thin_product(vectors, col, tile.transpose(), sums, row, executor);
  });
  return sums;
}

// Measured from the first stimulus, a large mean neither cancels nor seems to vary.
Survey survey_at_scale(const Features& features, double scale, Executor& executor) {
  Eigen::MatrixXd first(1, features.width);
  features.read(0, 0, first);
  Array sums = Array::Zero(features.width), squares = sums;
  visit_tiles(features, Axis::kFeatures, executor,
              [&](Index /*row*/, Index col, const Target& tile) {
                for (Index j = 0; j < tile.cols(); ++j) {
                  const auto shifted = (tile.col(j).array() - first(0, col + j)) * scale;
                  sums[col + j] += shifted.sum();
                  squares[col + j] += shifted.square().sum();
                }
              });
  const auto stimuli = static_cast<double>(features.stimuli);
  const Array means = first.transpose().array() + sums / stimuli / scale;
  const double centred_trace = (squares - sums.square() / stimuli).sum();
  return {means, scale, centred_trace + stimuli * (means * scale).square().sum(), centred_trace};
}

SymmetricOperator operator_of_features(const Features& features, bool center, double trace,
                                       Executor& executor) {
  const Survey survey = survey_features(features, executor);
  const double found = center ? survey.centred_trace : survey.trace;
  if (!(found > 0)) return {};
  const Features standard = survey.standard(features, center, std::sqrt(trace / found));
  return [standard](const Eigen::MatrixXd& vectors, Executor& threads) -> Eigen::MatrixXd {
    const PaddedMatrix weights = rows_times(as_thin_rows(vectors), standard, threads);
    return rows_times_transpose(weights, standard, threads)
        .view()
        .topRows(vectors.cols())
        .transpose();
  };
}

SymmetricOperator operator_of_kernel(const Square& kernel, bool center, double trace,
                                     Executor& executor) {
  const double scale = 1 / kernel.view().diagonal().maxCoeff();
  const double whole = (kernel.view().diagonal() * scale).sum();
  double found = whole;
  if (center) {
    const Eigen::MatrixXd weights = Eigen::MatrixXd::Constant(kernel.size, 1, scale / kernel.size);
    found -= kernel_times(kernel.view(), weights, executor).sum();
  }
  if (!(found > kRounding * whole)) return {};
  return [=](Eigen::MatrixXd vectors, Executor& threads) -> Eigen::MatrixXd {
    if (center) vectors.rowwise() -= vectors.colwise().mean().eval();
    Eigen::MatrixXd images = kernel_times(kernel.view(), vectors * scale, threads);
    if (center) images.rowwise() -= images.colwise().mean().eval();
    return images * (trace / found);
  };
}

}  // namespace

Features Survey::standard(const Features& features, bool centred, double factor) const {
  Step step = scaling(features, scale * factor);
  if (centred) step.shift = means;
  return features.adjusted(std::move(step));
}

Survey survey_features(const Features& features, Executor& executor) {
  Survey survey = survey_at_scale(features, 1, executor);
  if (std::abs(std::log2(survey.trace)) < 400) return survey;
  return survey_at_scale(features, unit_scale(largest_value(features)), executor);
}

Array squared_lengths(const Features& features, Executor& executor) {
  Array squares = Array::Zero(features.stimuli);
  visit_tiles(features, Axis::kStimuli, executor,
              [&](Index row, Index /*col*/, const Target& tile) {
                for (Index j = 0; j < tile.cols(); ++j) {
                  squares.segment(row, tile.rows()) += tile.col(j).array().square();
                }
              });
  return squares;
}

Eigen::MatrixXd kernel_times(const MatrixView& kernel, const Eigen::MatrixXd& vectors,
                             Executor& executor) {
  constexpr Index kStrip = 240;
  const PaddedMatrix rows = as_thin_rows(vectors);
  PaddedMatrix sums(rows.rows(), kernel.cols());
  for_blocks(kernel.cols(), kStrip, executor, [&](Index first, Index count) {
    add_thin_product(rows, 0, kernel.middleCols(first, count), sums, first, executor);
  });
  return sums.view().topRows(vectors.cols()).transpose();
}

SymmetricOperator kernel_operator(const Representation& member, const Indices& rows, bool center,
                                  double trace, Executor& executor) {
  if (member.features)
    return operator_of_features(member.features->subset(rows), center, trace, executor);
  return operator_of_kernel(member.kernels_on(rows, executor).plain, center, trace, executor);
}

}  // namespace repcompare
