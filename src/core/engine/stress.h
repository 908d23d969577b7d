#pragma once

#include <Eigen/Core>
#include <cmath>

namespace repcompare {

struct Misfit {
  double squares;
  Eigen::MatrixXd gradient;
};

// The sum over pairs of (separation - distance)^2 for points in a plane, and its gradient.
// `distances` is symmetric, with NaN for a pair that does not count.
inline Misfit map_misfit(const Eigen::Ref<const Eigen::MatrixX2d>& points,
                         const Eigen::Ref<const Eigen::MatrixXd>& distances) {
  Misfit misfit{0, Eigen::MatrixXd::Zero(points.rows(), 2)};
  for (Eigen::Index j = 0; j < points.rows(); ++j) {
    for (Eigen::Index i = 0; i < j; ++i) {
      if (std::isnan(distances(i, j))) continue;
      const Eigen::RowVector2d step = points.row(i) - points.row(j);
      const double separation = step.norm();
      const double excess = separation - distances(i, j);
      misfit.squares += excess * excess;
      if (separation == 0) continue;
      const Eigen::RowVector2d pull = (2 * excess / separation) * step;
      misfit.gradient.row(i) += pull;
      misfit.gradient.row(j) -= pull;
    }
  }
  return misfit;
}

}  // namespace repcompare
