#include "spectrum/sketch.h"

#include <optional>

#include "linalg/triangular.h"

namespace repcompare {
namespace {

// The columns of F that one product can find at first. More at a time would find them less well,
// and fewer would wait for the memory.
constexpr Index kFirstBlock = sketch_width(0) / 2;

// Added to V' R V, this leaves a little of each eigenvalue in the residual. That bears a kernel's
// rounding, and makes F a smooth function of S, so that nearly equal kernels get nearly equal
// sketches. Random columns are far longer than those of F, and need less.
Eigen::MatrixXd pivot_shift(const Eigen::MatrixXd& block, double trace, Executor& executor) {
  const double shift = std::min(2e-4 * trace, 0.02);
  const Eigen::MatrixXd gram = product(block.transpose(), block, executor);
  const Eigen::VectorXd weights = (shift * trace / (trace + gram.diagonal().array())).sqrt();
  Eigen::MatrixXd added = weights.asDiagonal() * gram * weights.asDiagonal();
  added.diagonal().array() += shift * shift + 1e-14 * trace * trace;
  return added;
}

// Nystrom's approximation of the residual from a block V of vectors: R V (V' R V + shift)^(-1/2).
// `images` is S V. Being a step of Cholesky's method, it leaves a residual that is still definite.
std::optional<Eigen::MatrixXd> nystrom_columns(const Eigen::MatrixXd& factor,
                                               const Eigen::MatrixXd& block, Eigen::MatrixXd images,
                                               double trace, Executor& executor) {
  const Eigen::MatrixXd overlap = product(factor.transpose(), block, executor);
  multiply(factor, overlap, images, executor, Update::kSubtract);
  PaddedMatrix pivots(pivot_shift(block, trace, executor));
  multiply(block.transpose(), images, pivots.view(), executor, Update::kAdd);
  if (!cholesky(pivots, executor)) return std::nullopt;
  return product(images, invert_lower(pivots, executor).view().transpose(), executor);
}

void append_columns(Eigen::MatrixXd& matrix, const Eigen::Ref<const Eigen::MatrixXd>& columns) {
  matrix.conservativeResize(Eigen::NoChange, matrix.cols() + columns.cols());
  matrix.rightCols(columns.cols()) = columns;
}

// The newest columns of F point to what is largest in the residual, as in Krylov's methods. Random
// ones widen the block, and find the eigenvalues that are repeated more often than it was wide.
Eigen::MatrixXd starting_block(const Eigen::MatrixXd& factor, std::uint64_t seed) {
  const Index known = factor.cols(), width = std::max(kFirstBlock, known / 2);
  const Index kept = known == 0 ? 0 : std::max(kFirstBlock, known / 4);
  Eigen::MatrixXd block = factor.rightCols(kept);
  append_columns(block, random_signs(2 * seed + 1, factor.rows(), known, width - kept));
  return block;
}

bool add_level(Sketch& sketch, const SignalOperator& signal, std::uint64_t seed,
               Executor& executor) {
  const Index known = sketch.factor.cols();
  Eigen::MatrixXd block = starting_block(sketch.factor, seed);
  const Index width = block.cols();
  // The probes ride along, so that each pass over the data has enough to do.
  for (int step = 0; step < 2; ++step) {
    Eigen::MatrixXd vectors = block;
    append_columns(vectors, sketch_probes(seed, block.rows(), sketch.images.cols(), width));
    const Eigen::MatrixXd images = signal.times(vectors, executor);
    auto found =
        nystrom_columns(sketch.factor, block, images.leftCols(width), signal.trace, executor);
    if (!found) {
      sketch = {sketch.factor.leftCols(known), sketch.images.leftCols(known)};
      return false;
    }
    block = *std::move(found);
    append_columns(sketch.factor, block);
    append_columns(sketch.images, images.rightCols(width));
  }
  return true;
}

}  // namespace

Eigen::MatrixXd sketch_probes(std::uint64_t seed, Index stimuli, Index first, Index count) {
  return random_signs(2 * seed, stimuli, first, count);
}

void extend_sketch(Sketch& sketch, const SignalOperator& signal, int level, std::uint64_t seed,
                   Executor& executor) {
  while (!sketch.reaches(level) && add_level(sketch, signal, seed, executor)) {
  }
}

}  // namespace repcompare
