// What dominates one representation.

#include <algorithm>
#include <functional>

#include "engine/comparison.h"
#include "linalg/eigensystem.h"
#include "linalg/order.h"

namespace repcompare {
namespace {

// A member's trace, divided up in two ways: into the `mean` and the `spectrum` of the rest, and
// among the stimuli, whose squared lengths are `plain` or `centred`.
struct TraceParts {
  double mean;
  Array spectrum, plain, centred;
};

TraceParts parts_of_kernel(const Kernels& kernels, Executor& executor) {
  const double unit = kernels.plain.view().cwiseAbs().maxCoeff();
  const auto plain = kernels.plain.view() / unit;
  Eigen::MatrixXd centred = kernels.view(true) / unit;
  const double rounding = kLeastVariation * centred.diagonal().cwiseAbs().sum();
  double_centre(centred);
  Array spectrum = symmetric_eigenvalues(view_of(centred), executor);
  if (spectrum.abs().sum() <= rounding) spectrum.setZero();
  return {plain.sum() / plain.rows(), spectrum, plain.diagonal(), centred.diagonal()};
}

TraceParts parts_of_features(const Features& features, const Moments& moments, Executor& executor) {
  const auto [means, gram] = scatter_of(moments, 0);
  const Features scaled = features.adjusted(scaling(features, moments.parts[0].scale));
  const Features centred = scaled.adjusted({Axis::kFeatures, means, Array::Ones(features.width)});
  return {features.stimuli * means.squaredNorm(), symmetric_eigenvalues(view_of(gram), executor),
          line_squares(scaled, Axis::kStimuli), line_squares(centred, Axis::kStimuli)};
}

// Five times the median length, squared.
double long_square(const Array& unsorted) {
  const Array squares = sorted(unsorted);
  const double median = (squares[(squares.size() - 1) / 2] + squares[squares.size() / 2]) / 2;
  return median > 0 ? 25 * median : HUGE_VAL;
}

// Many long patterns move the mean, so that all others seem long without it.
void find_dominant(const TraceParts& parts, Description& description) {
  const Eigen::Array<bool, Eigen::Dynamic, 1> is_long =
      parts.plain > long_square(parts.plain) || parts.centred > long_square(parts.centred);
  const double share = is_long.select(parts.centred, 0).sum() / parts.centred.abs().sum();
  if (!(share >= 0.1)) return;
  description.dominant_share = share;
  description.dominant =
      filtered(rising_order(-parts.centred), [&](Index i) { return is_long[i]; });
}

}  // namespace

Description describe(const Representation& member, double max_stimuli, Executor& executor) {
  const Metric any_kernel{{kTakesIndefinite}};
  Comparison alone{{member}, {}, {{any_kernel}}, {Method::kExact, 0, false, max_stimuli}};
  const bool narrow = member.features && member.features->width < member.stimuli;
  check_kernel_size(narrow ? member.features->width : member.stimuli, max_stimuli, "");
  if (narrow) alone.moments = with_stimuli({}, {*member.features}, executor);
  Cautions cautions = prepare(alone, member.stimuli, 1, executor).cautions;
  const TraceParts parts = narrow ? parts_of_features(*member.features, alone.moments, executor)
                                  : parts_of_kernel(alone.members[0].kernels, executor);

  Array spectrum = sorted(parts.spectrum).reverse();
  const Array negative =
      (spectrum < -kCoarseRounding * spectrum.abs().maxCoeff()).select(-spectrum, 0);
  const double negative_share = negative.any() ? negative.sum() / spectrum.abs().sum() : 0;
  spectrum /= spectrum.sum() > 0 ? spectrum.sum() : kUndefined;
  Description description{spectrum,    std::move(cautions),         parts.mean / parts.plain.sum(),
                          spectrum[0], 1 / spectrum.square().sum(), negative_share};
  find_dominant(parts, description);
  return description;
}

}  // namespace repcompare
