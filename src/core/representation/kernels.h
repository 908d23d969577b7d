#pragma once

// The inner products between the stimuli's patterns, as given or as formed from features.

#include <memory>
#include <string>
#include <utility>

#include "representation/features.h"

namespace repcompare {

// A square matrix that lies with the host or, if it has an `owner`, in the core. Copies share it.
struct Square {
  const double* data = nullptr;
  Index size = 0;
  std::shared_ptr<const Eigen::MatrixXd> owner{};

  static Square holding(Eigen::MatrixXd matrix) {
    auto held = std::make_shared<const Eigen::MatrixXd>(std::move(matrix));
    return {held->data(), held->rows(), held};
  }
  bool empty() const { return data == nullptr; }
  MatrixView view() const { return {data, size, size}; }

  // For a matrix that only rounding keeps from being symmetric.
  void symmetrise() {
    if (view() != view().transpose()) *this = holding(view() / 2 + view().transpose() / 2);
  }

  // Reads the lower triangle.
  Square subset(const Indices& rows) const;
};

struct Kernels {
  Square plain;
  Square centred{};  // Only of features whose mean would drown the differences between stimuli.
  double scale = 1;  // What the features were multiplied by, to keep their squares in range.

  // With `drops_mean`, the one that serves best whoever removes the mean anyway.
  MatrixView view(bool drops_mean) const {
    return (drops_mean && !centred.empty() ? centred : plain).view();
  }
};

Kernels form_kernels(const Features& features, Executor& executor);

// Adds the kernel, in the features' own units, to a `kernel` of zeros.
void linear_kernel(const Features& features, const Target& kernel, Executor& executor);

[[noreturn]] void refuse_range(const Features& features, bool overflows);

// Refuses a matrix of more than `limit` rows. `way_out` is a hint.
void check_kernel_size(Index stimuli, double limit, const std::string& way_out);

}  // namespace repcompare
