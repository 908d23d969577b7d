#pragma once

// What one pair costs by factoring matrices and by products alone, in operations of dense algebra.
// It rests on the pair's own shapes, so that the other members of a call cannot change its route.

#include <array>

#include "engine/block.h"

namespace repcompare {

class PairCosts {
 public:
  PairCosts(const Comparison& comparison, const Pair& pair, double stimuli);
  PairCosts(const Block& block, Index pair)
      : PairCosts(block.job.comparison, block.job.comparison.pairs[block.tile.pairs[pair]],
                  block.readout().stimuli) {}

  // Whether it should do without factors.
  bool is_large() const;

  // Infinite beyond the limits on stimuli and memory.
  double by_factors() const { return by_factors_; }

  // Whether to go on to this level rather than to factor.
  bool is_worth(int level) const;

  // Of one side's sketch, and of the pair's own work on two.
  double to_sketch(int side, int level) const;
  double to_compare(int level) const;

 private:
  double stimuli_, by_factors_;
  double room_;  // How many times the call's sketches of the lowest level fit in memory.
  std::array<double, 2> per_vector_{};
  int first_level_;
};

// What the sketches of so many members take at a level, with the room to work on them.
double sketch_bytes(double members, double stimuli, int level);

}  // namespace repcompare
