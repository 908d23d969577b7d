#include <cmath>

#include "linalg/constants.h"
#include "spectrum/proposal.h"
#include "spectrum/sampling.h"

namespace repcompare {
namespace {

// One minus a draw's term, and the term's derivative with respect to the log ratio.
struct Slope {
  double overlap, derivative;
};

Slope tilted_slope(double ratio, double tilt, bool of_divergence) {
  const double size = std::abs(ratio), sign = std::copysign(1.0, ratio);
  const double rate = (1 + tilt * sign) / 2, weight = std::exp(-rate * size);
  if (!of_divergence) return {weight, sign * rate * weight};
  const double odds = std::exp(-size), log_ratio = odds > 0 ? std::log1p(odds) / odds : 1;
  const double overlap = weight * ((1 + odds) * log_ratio + size) / (2 * kLn2);
  return {overlap, sign * (rate * overlap - weight * log_ratio / (2 * kLn2))};
}

// The paper's proposals have mass 1, so their overlap does not enter the gradient.
Slope paper_slope(double ratio, double tilt, bool of_divergence) {
  const double own_ratio = tilt * ratio;
  if (of_divergence) return {0, tilt / (kLn2 * (1 + std::exp(own_ratio)))};
  return {0, own_ratio > 0 ? tilt * std::exp(-own_ratio) : 0};
}

Array stratum_gradient(const Array& contrasts, const Sampler& sampler, int stratum,
                       bool of_divergence) {
  const Proposal proposal = make_proposal(contrasts, sampler, stratum);
  const auto slope_at = sampler.paper ? paper_slope : tilted_slope;
  double overlap = 0, derivative = 0;
  Array weighted_squares = Array::Zero(contrasts.size());
  const Draws draws({proposal}, sampler, stratum);
  draws.visit_blocks(0, draws.blocks(),
                     [&](const PaddedMatrix& table, const PaddedMatrix& forms, Index count) {
                       Eigen::VectorXd derivatives(count);
                       for (Index draw = 0; draw < count; ++draw) {
                         const double ratio = proposal.offset - *forms.at(draw, 0);
                         const Slope slope = slope_at(ratio, proposal.tilt, of_divergence);
                         overlap += slope.overlap;
                         derivatives[draw] = slope.derivative;
                       }
                       derivative += derivatives.sum();
                       for (Index i = 0; i < table.cols(); ++i) {
                         weighted_squares[i] += table.view().col(i).head(count).dot(derivatives);
                       }
                     });

  // The estimate is unbiased at any tilt, so the tilt is held fixed too.
  const double tilt = proposal.tilt;
  const Array tilted = 1 + tilt * contrasts;
  const Array offset_rate = sampler.readouts / ((1 - contrasts) * (1 + contrasts));
  const Array log_mass_rate = -offset_rate * contrasts * (1 - tilt * tilt) / (2 * tilted);
  return (derivative * offset_rate - weighted_squares / tilted.square() - overlap * log_mass_rate) *
         (std::exp(proposal.log_mass) / static_cast<double>(sampler.draws));
}

}  // namespace

Array sample_gradient(const Array& contrasts, const Sampler& sampler, bool of_divergence) {
  Array gradient = Array::Zero(contrasts.size());
  if ((contrasts == 0).all()) return gradient;
  for (int stratum = 0; stratum < stratum_count(sampler); ++stratum) {
    gradient += stratum_gradient(contrasts, sampler, stratum, of_divergence);
  }
  return gradient / stratum_count(sampler);
}

}  // namespace repcompare
