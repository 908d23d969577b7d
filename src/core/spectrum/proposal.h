#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "linalg/matrix.h"
#include "linalg/tuned.h"
#include "spectrum/sampling.h"

namespace repcompare {

// One tilted Gaussian (see sampling.h): log(p1 / p2) = offset - weights . chi_squares.
struct Proposal {
  double tilt, offset;
  double log_mass;  // Of the unnormalised product of densities.
  Array weights;
};

// A sampler is the mean over its strata: two for the paper's, one for the default.
inline int stratum_count(const Sampler& sampler) { return sampler.paper ? 2 : 1; }

Proposal make_proposal(const Array& contrasts, const Sampler& sampler, int stratum);

// The draws of one stratum, for several proposals at once.
class Draws {
 public:
  Draws(const std::vector<Proposal>& proposals, const Sampler& sampler, int stratum);

  std::int64_t blocks() const {
    return (sampler_.draws + tuned::kDrawsPerBlock - 1) / tuned::kDrawsPerBlock;
  }

  // Calls visit(table, forms, count) for each block in [begin, end), which has `count` draws.
  // Column j of `forms` is the table of chi-squares times the weights of proposal j.
  using Visitor = std::function<void(const PaddedMatrix&, const PaddedMatrix&, Index)>;
  void visit_blocks(std::int64_t begin, std::int64_t end, const Visitor& visit) const;

 private:
  Sampler sampler_;
  std::uint64_t key_;
  PaddedMatrix weights_;
};

}  // namespace repcompare
