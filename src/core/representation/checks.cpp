#include "representation/checks.h"

#include <algorithm>
#include <cmath>

#include "linalg/constants.h"

namespace repcompare {
namespace {

// How a member's mean pattern compares with that of as many stimuli from a population without one.
enum class MeanSize { kZero, kBelowChance, kChance, kAboveChance };

// Centring a set and then dropping a share of it leaves that share of the squared mean that chance
// gives. By chance their ratio is about chi-square over the effective rank, whose tails Chernoff's
// bound covers: it calls fewer than one member in a thousand wrongly.
MeanSize mean_size(const KernelFacts& facts, Index stimuli) {
  if (facts.offset <= kCoarseRounding * facts.norm) return MeanSize::kZero;
  const double ratio = std::max(facts.trace / facts.centred_trace - 1, 0.0) * (stimuli - 1);
  const double rank = std::fmax(std::pow(facts.centred_trace / facts.centred_norm, 2), 1);
  if (std::pow(ratio * std::exp(1 - ratio), rank / 2) > 0.005) return MeanSize::kChance;
  return ratio < 1 ? MeanSize::kBelowChance : MeanSize::kAboveChance;
}

}  // namespace

void check_kernel(const Representation& member, const KernelFacts& facts, bool centred) {
  const std::string subject =
      (member.features ? "Representation " : "Kernel ") + quote(member.name);
  const MatrixView kernel = member.kernels.plain.view();
  if (std::isnan(facts.largest_entry))
    check_finite(kernel, subject, index_range(0, kernel.rows()), 0);
  if (!(facts.norm > 0))
    throw Error("zero", subject + (centred && member.features ? " is all zero once centred."
                                                              : " is all zero."));
  if (member.features) return;
  if (facts.asymmetry > kCoarseRounding * facts.norm) {
    throw Error("asymmetric", subject + " is not symmetric.",
                "For features, use `as_representation()` or, in R, `linear_kernel()`.");
  }
  if (kernel.diagonal().cwiseAbs().maxCoeff() <= kCoarseRounding * facts.largest_entry) {
    throw Error("distances", quote(member.name) + " holds distances, not a kernel.",
                "In R, `rdm_to_kernel()` converts it.");
  }
}

bool is_indefinite(const KernelFacts& facts) {
  return facts.lowest_eigenvalue < -kCoarseRounding * facts.norm;
}

void check_definite(const std::string& name, const KernelFacts& facts,
                    const std::string& ruled_out) {
  if (!is_indefinite(facts)) return;
  const std::string others =
      "That rules out " + ruled_out + ". CKA, RSA and the alignment take such a kernel as it is.\n";
  throw Error("indefinite",
              text("Kernel ", quote(name), " is not positive semi-definite: it has the eigenvalue ",
                   facts.lowest_eigenvalue * facts.largest_entry,
                   " or a lower one, beside a norm of ", facts.norm * facts.largest_entry, "."),
              text(ruled_out.empty() ? "" : others,
                   "If it was saved with fewer than six digits, save it with more.\n",
                   "If it is a noisy estimate, `nearest_kernel()` in R makes it valid."));
}

bool settle_center(const std::vector<Representation>& members,
                   const std::vector<KernelFacts>& facts) {
  const auto sizes = mapped(facts, [&](auto& one) { return mean_size(one, members[0].stimuli); });
  const auto least = std::min_element(sizes.begin(), sizes.end());
  const auto most = std::max_element(sizes.begin(), sizes.end());
  const bool exactly = *least == MeanSize::kZero;
  if (*least == *most ||
      !(exactly || (*least == MeanSize::kBelowChance && *most == MeanSize::kAboveChance))) {
    return exactly;
  }
  throw Error("center",
              text(quote(members[least - sizes.begin()].name),
                   exactly ? " is centred" : " is part of a centred set", " but ",
                   quote(members[most - sizes.begin()].name),
                   " is not, and that alone would set them apart."),
              "`center = TRUE` centres all of them, as a comparison with an RDM needs.\n"
              "`center = FALSE` compares them as they are.");
}

}  // namespace repcompare
