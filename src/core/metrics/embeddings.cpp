// CKA, RSA and their kin are cosines between vectors made from the two kernels.

#include <algorithm>
#include <cmath>
#include <utility>

#include "metrics/forms.h"

namespace repcompare::measures {
namespace {

// The sums over the rows of the symmetric matrix, without its diagonal.
Array row_sums(Array& triangle, Index size) {
  Array sums = Array::Zero(size);
  for_triangle_columns(triangle, size, [&](Index col, auto entries) {
    sums[col] += entries.sum();
    sums.tail(entries.size()) += entries;
  });
  return sums;
}

void subtract_margins(Array& triangle, const Array& margins) {
  for_triangle_columns(triangle, margins.size(), [&](Index col, auto entries) {
    entries -= margins.tail(entries.size()) + margins[col];
  });
}

// The matrix with this triangle and a zero diagonal, less its row and column means, as a vector.
// The diagonal comes last, and weighs half because the other entries stand for two.
Array double_centred(Array triangle, Index size) {
  Array margins = row_sums(triangle, size) / static_cast<double>(size);
  margins -= margins.mean() / 2;
  subtract_margins(triangle, margins);
  triangle.conservativeResize(triangle.size() + size);
  triangle.tail(size) = -std::sqrt(2.0) * margins;
  return triangle;
}

// Equal patterns are at zero, because the root of a rounding error would be eight digits larger.
Array clean_rdm(const Input& input) {
  Array rdm = squared_distances(input);
  for (Index i = 0; i < rdm.size(); ++i) rdm[i] = rdm[i] < kRounding ? 0 : rdm[i];
  return rdm;
}

// Of all entries of the matrix with this triangle: the diagonal's zeros, then each of these twice.
double median(Array triangle, Index size) {
  const Index low = (size * size - 1) / 2 - size, high = size * size / 2 - size;
  double* upper = triangle.data() + high / 2;
  std::nth_element(triangle.data(), upper, triangle.data() + triangle.size());
  if (low < 0) return *upper / 2;
  return low / 2 == high / 2 ? *upper : (*std::max_element(triangle.data(), upper) + *upper) / 2;
}

// What an RDM loses before it is compared: margins[i] + margins[j] from entry (i, j).
enum class Margins { kNone, kMean, kFitted };

// From the RDM's row `sums`. The `constant` 1 over stimuli has this value in each coordinate.
Array margins_of(Margins kind, const Array& sums, double constant, double stimuli) {
  const double mean =
      kind == Margins::kNone ? 0 : constant * constant * sums.sum() / (2 * stimuli * (stimuli - 1));
  if (kind == Margins::kFitted) return (sums - stimuli * mean) / (stimuli - 2);
  return Array::Constant(sums.size(), mean);
}

// An RDM in the coordinates of a span, where its diagonal cannot be left out, only subtracted.
class SpannedRdm : public Summary {
 public:
  SpannedRdm(Eigen::MatrixXd whole, Array diagonal)
      : whole_(std::move(whole)), diagonal_(std::move(diagonal)) {}

  double distance(const Summary& summary, Executor& /*executor*/) const override {
    const auto& other = static_cast<const SpannedRdm&>(summary);
    return std::sqrt(std::max(
        (whole_ - other.whole_).squaredNorm() - (diagonal_ - other.diagonal_).square().sum(), 0.0));
  }

 private:
  Eigen::MatrixXd whole_;
  Array diagonal_;
};

Prepared spanned_rdm(const Input& input, Margins kind) {
  const double stimuli = input.readout.stimuli, constant = std::sqrt(stimuli / input.size());
  Eigen::MatrixXd rdm = -2 * input.scale * input.kernel;
  const auto spread = [&](const Array& values) {
    for (Index col = 0; col < rdm.cols(); ++col)
      rdm.col(col).array() += constant * (values + values[col]);
  };
  spread(input.scale * input.squared_lengths);
  const double before = rdm.squaredNorm();
  const Array margins =
      margins_of(kind, constant * rdm.colwise().sum().transpose(), constant, stimuli);
  spread(-margins);
  const double square = rdm.squaredNorm() - 4 * margins.square().sum();
  if (input.kernel.isZero(0) || !(square > kLeastVariation * before)) return nullptr;
  return std::make_unique<SpannedRdm>(rdm / std::sqrt(square), -2 * margins / std::sqrt(square));
}

Prepared rdm_direction(const Input& input, Margins kind, Index least_stimuli) {
  if (input.readout.stimuli < least_stimuli) return nullptr;
  if (input.squared_lengths.size() > 0) return spanned_rdm(input, kind);
  Array rdm = squared_distances(input);
  if (kind != Margins::kNone) {
    rdm -= double{rdm[0]};  // Keeps rounding from making a constant RDM seem to vary.
    subtract_margins(rdm, margins_of(kind, row_sums(rdm, input.size()), 1, input.size()));
  }
  return as_direction(std::move(rdm), rounding(input));
}

}  // namespace

// Double centring turns an RDM into -2 times the centred kernel.
Prepared kernel_chord(const Input& input, Executor& /*executor*/) {
  return as_direction(double_centred(squared_distances(input), input.size()), rounding(input));
}

Gradients kernel_chord_gradients(const Input& first, const Input& second, Executor& /*executor*/) {
  Eigen::MatrixXd x = first.kernel * first.scale, y = second.kernel * second.scale;
  double_centre(x);
  double_centre(y);
  const double x_norm = x.norm(), y_norm = y.norm();
  x /= x_norm > rounding(first) ? x_norm : kUndefined;
  y /= y_norm > rounding(second) ? y_norm : kUndefined;
  const double chord = (x - y).norm(), pull = chord > kRounding ? 1 / chord : 0;
  return {{chord, 0},
          (x - y - x * (chord * chord / 2)) * (pull / x_norm) * first.scale,
          (y - x - y * (chord * chord / 2)) * (pull / y_norm) * second.scale};
}

// Takes off the row and column effects that fit the entries off the diagonal best.
Prepared u_centred_chord(const Input& input, Executor& /*executor*/) {
  return rdm_direction(input, Margins::kFitted, 4);
}

Prepared rdm_chord(const Input& input, Executor& /*executor*/) {
  return rdm_direction(input, Margins::kNone, 2);
}

Prepared centred_rdm_chord(const Input& input, Executor& /*executor*/) {
  return rdm_direction(input, Margins::kMean, 3);
}

Prepared distance_chord(const Input& input, Executor& /*executor*/) {
  Array distances = clean_rdm(input);
  distances = distances.sqrt();
  return as_direction(double_centred(std::move(distances), input.size()), 0);
}

// The parameter is the Gaussian's width, in units of the median distance.
Prepared rbf_chord(const Input& input, Executor& /*executor*/) {
  if (input.size() < 2) return nullptr;
  Array rdm = clean_rdm(input);
  const double spread = 2 * input.parameter * input.parameter * median(rdm, input.size());
  if (!(spread > 0)) return nullptr;
  for_triangle_columns(rdm, input.size(), [&](Index /*col*/, auto entries) {
    entries = entries.unaryExpr([=](double square) { return std::expm1(-square / spread); });
  });
  return as_direction(double_centred(std::move(rdm), input.size()), 0);
}

}  // namespace repcompare::measures
