#pragma once

// A pair's contrasts as far as two sketches tell them: the large ones singly, and the many small
// ones as two values that are repeated so as to have the same sums of powers.

#include <array>
#include <optional>

#include "spectrum/distances.h"
#include "spectrum/sketch.h"

namespace repcompare {

// The lowest level that is worth trying for the precision of so many draws.
int first_sketch_level(std::int64_t draws);

// Each contrast is repeated some number of times, which need not be whole.
struct RepeatedContrasts {
  Array values, counts;

  double distance(Quantity quantity, double readouts) const;
};

class SketchedSpectrum {
 public:
  // Both sketches must reach the level. Their order does not matter.
  SketchedSpectrum(const Sketch& first, const Sketch& second, int level, std::uint64_t seed,
                   Executor& executor);

  // Whether the standard errors can be trusted, which takes small residuals.
  bool converged() const;

  // Whether they are also about as small as those of so many draws.
  bool as_precise_as(std::int64_t draws, double readouts) const;

  // TVD or the divergence.
  Estimate distance(Quantity quantity, double readouts) const;

 private:
  void add_rest(const std::array<double, 3>& gaps, double spread);
  double shape_error(Quantity quantity, double readouts) const;

  RepeatedContrasts contrasts_;
  std::optional<RepeatedContrasts> rival_;  // Where the sums of powers suggest another shape too.
  Index singles_ = 0;                       // The contrasts after these take up the rest.
  Eigen::ArrayXXd shifts_;                  // Each probe's share in the single contrasts,
  Array by_probe_;                          // and in the Bhattacharyya distance.
  double bhattacharyya_ = 0, noise_ = 0, excess_ = 0, truncation_ = 0;
};

}  // namespace repcompare
