#pragma once

// What randomised methods need: a matrix that is known only by its products, and random vectors.

#include <cstdint>
#include <functional>
#include <random>

#include "linalg/products.h"

namespace repcompare {

// Gives the product of a symmetric matrix with a block of vectors.
using SymmetricOperator = std::function<Eigen::MatrixXd(const Eigen::MatrixXd&, Executor&)>;

// Columns `first` and on of an endless matrix of 1 and -1, which depends on the `key` alone.
inline Eigen::MatrixXd random_signs(std::uint64_t key, Index rows, Index first, Index count) {
  Eigen::MatrixXd signs(rows, count);
  const std::uint64_t start = std::mt19937_64(key)();
  for (Index col = 0; col < count; ++col) {
    std::mt19937_64 generator(start + static_cast<std::uint64_t>(first + col));
    std::uint64_t bits = 0;
    for (Index row = 0; row < rows; ++row, bits >>= 1) {
      if (row % 64 == 0) bits = generator();
      signs(row, col) = 2 * static_cast<int>(bits & 1) - 1;
    }
  }
  return signs;
}

}  // namespace repcompare
