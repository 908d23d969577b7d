#pragma once

// Seeded random input, three threads, and plain loops to hold the core against.

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "repcompare.h"

namespace repcompare {

class CoreTest : public testing::Test {
 protected:
  Eigen::MatrixXd random_matrix(Index rows, Index cols) {
    std::normal_distribution<double> normal;
    Eigen::MatrixXd matrix(rows, cols);
    std::generate_n(matrix.data(), matrix.size(), [&] { return normal(random); });
    return matrix;
  }

  Eigen::MatrixXd random_kernel(Index stimuli, Index width) {
    const Eigen::MatrixXd features = random_matrix(stimuli, width);
    return product(features, features.transpose(), executor);
  }

  std::mt19937 random{1};
  Executor executor{3, [](double /*done*/) {}};
};

inline Eigen::MatrixXd plain_product(const Eigen::MatrixXd& a, const Eigen::MatrixXd& b) {
  Eigen::MatrixXd result = Eigen::MatrixXd::Zero(a.rows(), b.cols());
  for (Index j = 0; j < b.cols(); ++j) {
    for (Index k = 0; k < a.cols(); ++k) result.col(j) += b(k, j) * a.col(k);
  }
  return result;
}

// The matrix must outlive them.
inline Features features_of_matrix(const Eigen::MatrixXd& matrix) {
  std::vector<Column> columns;
  for (Index j = 0; j < matrix.cols(); ++j) columns.push_back({matrix.col(j).data(), nullptr});
  return features_in_place("features", matrix.rows(), columns);
}

inline double largest_gap(const Eigen::MatrixXd& a, const Eigen::MatrixXd& b) {
  return (a - b).allFinite() ? (a - b).cwiseAbs().maxCoeff() : HUGE_VAL;
}

}  // namespace repcompare
