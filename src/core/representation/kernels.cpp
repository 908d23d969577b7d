#include "representation/kernels.h"

#include <algorithm>
#include <cmath>

#include "runtime/error.h"

namespace repcompare {
namespace {

// Where less of the trace than this is left without the mean, too many digits would go with it.
constexpr double kLeastVaryingShare = 0.01;

// A value that is not finite shows on the diagonal.
void add_kernel(const Features& features, const Target& kernel, Executor& executor) {
  const auto columns = [&](Index first, Index count, PaddedMatrix& panel) -> Operand {
    if (panel.cols() < count) panel = PaddedMatrix(features.stimuli, count);
    features.read(0, first, panel.view().leftCols(count), executor);
    return panel.view().leftCols(count);
  };
  add_outer_product(columns, features.width, kernel, executor, features.concurrent);
}

Square kernel_of(const Features& features, Executor& executor) {
  Eigen::MatrixXd kernel = Eigen::MatrixXd::Zero(features.stimuli, features.stimuli);
  add_kernel(features, kernel, executor);
  return Square::holding(std::move(kernel));
}

std::string with_commas(Index count) {
  std::string digits = std::to_string(count);
  for (auto end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

}  // namespace

Square Square::subset(const Indices& rows) const {
  if (empty()) return {};
  const Index count = count_of(rows);
  Eigen::MatrixXd part(count, count);
  for (Index j = 0; j < count; ++j) {
    const double* column = data + rows[j] * size;
    // A subset of a large kernel lies all over the memory, so ask for the next column early.
    const double* ahead = data + rows[std::min(j + 1, count - 1)] * size;
    for (Index i = j; i < count; ++i) {
      __builtin_prefetch(ahead + rows[i]);
      part(i, j) = part(j, i) = column[rows[i]];
    }
  }
  return holding(std::move(part));
}

Kernels form_kernels(const Features& features, Executor& executor) {
  Kernels kernels{kernel_of(features, executor)};
  Features scaled = features;
  if (!(std::abs(std::log2(kernels.plain.view().trace())) < 800)) {
    kernels.scale = unit_scale(largest_value(features));
    scaled = features.adjusted(scaling(features, kernels.scale));
    kernels.plain = kernel_of(scaled, executor);
  }
  const MatrixView plain = kernels.plain.view();
  if (plain.mean() > (1 - kLeastVaryingShare) * plain.diagonal().mean()) {
    kernels.centred = kernel_of(scaled.adjusted(centring(scaled, Axis::kFeatures)), executor);
  }
  return kernels;
}

void linear_kernel(const Features& features, const Target& kernel, Executor& executor) {
  executor.expect_operations(std::pow(features.stimuli, 2) * features.width);
  add_kernel(features, kernel, executor);
  if (kernel.diagonal().allFinite() && kernel.diagonal().maxCoeff() > 1e-305) return;
  const double largest = largest_value(features);
  if (largest > 0) refuse_range(features, largest > 1);
}

void refuse_range(const Features& features, bool overflows) {
  throw Error("range", text("The kernel of ", quote(features.name),
                            overflows ? " overflows: divide" : " underflows: multiply",
                            " the values by a constant."));
}

void check_kernel_size(Index stimuli, double limit, const std::string& way_out) {
  if (stimuli <= limit) return;
  // A pair holds two kernels, two factors for each and two matrices of scratch space.
  const double gigabytes = 8e-9 * stimuli * stimuli;
  throw Error("size",
              text("A kernel of ", with_commas(stimuli), " stimuli takes ", gigabytes,
                   " GB of memory, and comparing two takes eight times as much."),
              text("The option `repcompare.max_stimuli` raises the limit of ",
                   with_commas(static_cast<Index>(limit)), ".\n", way_out));
}

}  // namespace repcompare
