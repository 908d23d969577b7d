#pragma once

// The covariances I + S(s) that run from the first kernel's at s = -1 to the second's at s = 1, as
// two sketches know them. With E = [F1 + F2, F2 - F1] / 2 and J the matrix that swaps its halves,
// S(s) = E (I + s J) E' + R(s). Its first part is the head. Everything is formed from the sketches'
// mean and difference, so nearly equal kernels keep their digits.

#include "spectrum/probe_series.h"
#include "spectrum/sketch.h"

namespace repcompare {

class SketchedPencil {
 public:
  SketchedPencil(const Sketch& first, const Sketch& second, int level, std::uint64_t seed,
                 Executor& executor);

  // Those of the heads alone.
  const Array& head_contrasts() const { return contrasts_; }

  // How far the residuals move each of them to first order: contrasts x probes.
  Eigen::ArrayXXd contrast_shifts(Executor& executor) const;

  // Roughly the root sum of squares of all contrasts.
  double spread() const;

  // Of log det(I + S(s)) less that of the head and less tr R(s).
  ProbeSeries residual_series(double s, Executor& executor) const;

 private:
  // The inner products of the columns of E, the probes Z, R(0) Z and R'(0) Z.
  enum Part { kBasis, kProbes, kMean, kSlope };
  Eigen::Block<const Eigen::MatrixXd> gram(Part row, Part col) const;

  void take_head_from_images(Executor& executor);
  void diagonalise_head(Executor& executor);

  Index width_;
  Eigen::MatrixXd gram_;
  Eigen::MatrixXd inverse_;  // Of I + E' E.
  Array contrasts_;
  Eigen::MatrixXd directions_;  // E times these are the contrasts' vectors.
};

}  // namespace repcompare
