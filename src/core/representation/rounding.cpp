// Whether the rounding in a kernel is small beside what a metric looks at.

#include <algorithm>
#include <cmath>

#include "linalg/constants.h"
#include "linalg/order.h"
#include "representation/checks.h"

namespace repcompare {
namespace {

constexpr const char* kLargeMeanHint =
    "A large mean costs no digits if you pass the features with `as_representation()`, or centre "
    "them before forming the kernel.";

constexpr Index kLargestFactoredForRounding = 2000;

// A kernel's rounding error, as a share of the least variance that it predicts.
double rounding_over_noise(const KernelFacts& facts, double stimuli, double noise, bool center) {
  const double gain = (1 - noise) * stimuli / (center ? facts.centred_trace : facts.trace);
  // The norm of random errors overstates their effect on an eigenvalue by about sqrt(stimuli) / 2.
  const double rounding = std::max({facts.asymmetry * std::min(1.0, 2 / std::sqrt(stimuli)),
                                    -facts.lowest_eigenvalue, 4 * kEpsilon * facts.norm});
  return gain * rounding / (noise + (center ? 0 : gain * std::max(facts.lowest_eigenvalue, 0.0)));
}

// The step of which these rising values are all multiples, or zero.
double common_step(const Eigen::Ref<const Array>& values) {
  const double largest = values.maxCoeff();
  double step = largest;
  for (Index i = 1; i < values.size(); ++i) {
    if (values[i] - values[i - 1] > kRounding * largest)
      step = std::min(step, values[i] - values[i - 1]);
  }
  step = largest / std::round(largest / step);
  const bool divides =
      ((values - step * (values / step).round()).abs() <= 4 * kEpsilon * largest).all();
  return divides && step < largest ? step : 0;
}

// What a sample of the entries was rounded to. Significant digits leave the larger ones coarser.
double digit_step(const MatrixView& kernel) {
  const Index count = std::min<Index>(kernel.size(), 255);
  Array values(count);
  for (Index i = 0; i < count; ++i) values[i] = std::abs(kernel.data()[i * kernel.size() / count]);
  values = sorted(values);
  return std::max(common_step(values), common_step(values.tail(count / 4 + 1)));
}

// The norm of a kernel's errors, judged by its asymmetry, slightly negative eigenvalues and digits.
// `harmless` is one that would not matter.
double rounding_norm(const MatrixView& kernel, const KernelFacts& facts, double harmless,
                     Executor& executor) {
  const double step = digit_step(kernel) / facts.largest_entry;
  const double by_digits = kernel.rows() * step / std::sqrt(12);
  const double most_by_depth = kCoarseRounding * facts.norm * std::sqrt(kernel.rows()) / 2;
  if (std::max(by_digits, most_by_depth) <= harmless) return facts.asymmetry;
  // With ample digits, only negative eigenvalues matter, and a factor rules those out sooner.
  Definiteness work = by_digits > harmless ? Definiteness::kLowest : Definiteness::kCheck;
  if (kernel.rows() > kLargestFactoredForRounding) work = Definiteness::kProbe;
  const double depth = -inspect_kernel(kernel, work, executor).lowest_eigenvalue;
  // Exact kernels of counts have few digits too. Rounding would not have left one singular, unless
  // it left hardly any different entries, and those with many digits.
  const bool exact =
      std::abs(depth) < 1e-14 * facts.norm && (by_digits < facts.centred_norm / 4 || step > 1e-4);
  return std::max(
      {facts.asymmetry, exact ? 0 : by_digits,
       depth < kCoarseRounding * facts.norm ? depth * std::sqrt(kernel.rows()) / 2 : 0});
}

}  // namespace

// A distance is off by up to about the share.
void check_prediction(const Representation& member, KernelFacts facts, double noise, bool center,
                      Cautions& cautions, Executor& executor) {
  constexpr double kWorthSaying = 1e-3, kTolerable = 0.05;
  if (center && facts.centred_trace <= kLeastVariation * facts.trace) {
    throw Error("zero", quote(member.name) +
                            " is the same for all stimuli, so centring leaves it all zero.");
  }
  double share = rounding_over_noise(facts, member.stimuli, noise, center);
  if (share > kWorthSaying && !center && member.has_kernel()) {
    // A kernel's own smallest eigenvalue may do the work of the noise.
    facts.lowest_eigenvalue =
        inspect_kernel(member.kernels.plain.view(), Definiteness::kLowest, executor)
            .lowest_eigenvalue;
    share = rounding_over_noise(facts, member.stimuli, noise, center);
  }
  const std::string hint = center ? kLargeMeanHint : "";
  if (share > kTolerable) {
    throw Error("singular",
                text(quote(member.name),
                     " is singular to within its rounding errors at `noise = ", noise, "`."),
                "To compare it, add noise: raise `noise` or leave it at its default.\n" + hint);
  }
  if (share > kWorthSaying) {
    cautions.emplace_back("rounding",
                          text("Rounding errors in ", quote(member.name), " reach ", share,
                               " of the noise, so its distances may be off by about as much."),
                          "Raise `noise`, or compute the kernels in double precision.\n" + hint);
  }
}

// A correlation is off by about half the square of the share.
void check_without_mean(const Representation& member, const KernelFacts& facts,
                        bool blind_to_identity, Cautions& cautions, Executor& executor) {
  constexpr double kWorthSaying = 0.02, kTolerable = 0.1, kLargeMean = 5;
  const double level = facts.centred_trace / (member.stimuli - 1);
  const double uneven =
      std::sqrt(std::max(std::pow(facts.centred_norm, 2) - level * facts.centred_trace, 0.0));
  const double looked_at = blind_to_identity ? uneven : facts.centred_norm;
  // What does not vary at all is reported as undefined. Without a large mean, few different
  // entries are a model's design.
  const bool varies = looked_at > std::max(kRounding * facts.norm, 1e-6 * facts.centred_norm);
  if (member.features || !varies || !(facts.offset - level > kLargeMean * looked_at)) return;
  const double share =
      rounding_norm(member.kernels.plain.view(), facts, kWorthSaying * looked_at, executor) /
      looked_at;
  if (share <= kWorthSaying) return;
  const std::string cause =
      text("The mean of ", quote(member.name), " is so large that rounding makes up about ",
           std::round(100 * std::min(share, 1.0)), "% of what is left without it.");
  if (share > kTolerable)
    throw Error("rounding", cause,
                text(kLargeMeanHint, "\nIf its entries are exact, subtract their mean first."));
  cautions.emplace_back("rounding", cause, kLargeMeanHint);
}

}  // namespace repcompare
