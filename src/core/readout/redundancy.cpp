// How many outputs say the same. An output's log evidence is about a quadratic form, so those of
// two outputs that correlate by r do so by r^2. The sum over V outputs then varies by a factor of
// tr(R^2) / V more than it would for independent ones. Whitened and of unit length, independent
// outputs point evenly in all q directions, so their squared cosines have a mean of exactly 1 / q.
// What they have beyond that estimates the mean of r^2.

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "linalg/eigensystem.h"
#include "linalg/products.h"
#include "readout/evidence.h"

namespace repcompare::readout {
namespace {

// The factor of independent outputs then has a standard error below 0.01.
constexpr Index kMostDirections = 256;

// In standard errors. Independent outputs pass it in about one study of 100.
constexpr double kClearExcess = 3;

// Adds a design's coordinates into few directions, in turn and with fixed random signs. A sample
// of trials would be simpler, but in it all neurons that seldom fire would look alike.
class Folding {
 public:
  explicit Folding(const Design& design)
      : counts_(VectorXd::Zero(std::min(design.freedom(), kMostDirections))) {
    std::mt19937_64 generator(design.freedom());
    for (const Design::Run& run : design.runs()) {
      for (Index t = run.start + run.rank; t < run.start + run.size; ++t) {
        const Index direction = count_of(moves_) % size();
        moves_.push_back({t, direction, generator() >> 63 ? -1.0 : 1.0});
        ++counts_[direction];
      }
    }
  }

  Index size() const { return counts_.size(); }

  // Each direction's variance under white noise.
  const VectorXd& counts() const { return counts_; }

  // Of `count` vectors, of which `coordinates` gives each in turn.
  template <class Coordinates>
  MatrixXd apply(Index count, Executor& executor, const Coordinates& coordinates) const {
    MatrixXd folded = MatrixXd::Zero(size(), count);
    for_each_column(count_of(moves_), count, executor, [&](Index col) {
      const VectorXd values = coordinates(col);
      for (const Move& move : moves_) folded(move.to, col) += move.sign * values[move.from];
    });
    return folded;
  }

 private:
  struct Move {
    Index from, to;
    double sign;
  };

  VectorXd counts_;
  std::vector<Move> moves_;
};

MatrixXd folded_whitening(const Folding& folding, const Design& design, const MatrixXd& factor,
                          double noise, Executor& executor) {
  Array squares(factor.cols());
  const MatrixXd signal = folding.apply(factor.cols(), executor, [&](Index col) {
    VectorXd coordinates = design.signal_coordinates(factor.col(col));
    squares[col] = coordinates.squaredNorm();
    return coordinates;
  });
  MatrixXd covariance = outer_product(signal, executor);
  covariance *= (1 - noise) * design.freedom() / squares.sum();
  covariance.diagonal() += noise * folding.counts();
  const Eigensystem system = eigensystem(view_of(covariance), executor);
  return system.values.rsqrt().matrix().asDiagonal() * system.vectors.transpose();
}

}  // namespace

double redundancy(const Design& design, const Indices& outputs, const MatrixXd& factor,
                  double noise, Executor& executor) {
  const Folding folding(design);
  const Index count = count_of(outputs), size = folding.size();
  if (count < 2 || size < 2) return 1;
  const MatrixXd whitening = folded_whitening(folding, design, factor, noise, executor);
  const auto directions = [&](Index first, Index width, PaddedMatrix& white) {
    const auto read = [&](Index col) { return design.read(outputs[first + col]).coordinates; };
    white = PaddedMatrix(product(whitening, folding.apply(width, executor, read), executor));
    for (Index col = 0; col < width; ++col) white.view().col(col).normalize();
    return Operand(white.view());
  };
  MatrixXd scatter = MatrixXd::Zero(size, size);
  add_outer_product(directions, count, scatter, executor);
  // The mean over outputs of their squared cosines with all others.
  const double shared = scatter.squaredNorm() / count - 1;
  const double excess = (size * shared - (count - 1)) / (size - 1);
  const double error = 2 * std::sqrt((count - 1.0) / count / ((size - 1) * (size + 2)));
  return excess > kClearExcess * error ? 1 + excess : 1;
}

}  // namespace repcompare::readout
