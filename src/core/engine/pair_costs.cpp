#include "engine/pair_costs.h"

#include <algorithm>
#include <cmath>

#include "spectrum/sketched_spectrum.h"

namespace repcompare {
namespace {

constexpr double kFewestSketchedStimuli = 1000;
constexpr int kHighestLevel = 5;

}  // namespace

// Making kernels or moments counts half, since CKA and RSA would take as long on any route.
PairCosts::PairCosts(const Comparison& comparison, const Pair& pair, double stimuli)
    : stimuli_(stimuli), first_level_(first_sketch_level(comparison.options.draws)) {
  double width = 0;
  bool only_features = true;
  for (const int side : {0, 1}) {
    const auto& features = comparison.members[side == 0 ? pair.first : pair.second].features;
    per_vector_[side] = features ? 4 * stimuli * features->width : 2 * stimuli * stimuli;
    width += features ? features->width : 0;
    only_features = only_features && features;
  }
  const Options& options = comparison.options;
  const double size = only_features ? std::min(stimuli, width) : stimuli;
  const bool fits = size <= options.max_stimuli && 6 * 8 * size * size <= options.max_bytes;
  by_factors_ = fits ? stimuli * width * size / 2 + 2 * std::pow(size, 3) : HUGE_VAL;
  room_ = options.max_bytes / sketch_bytes(comparison.members.size(), stimuli, 0);
}

// Most pairs of real layers end on the second level that they try.
bool PairCosts::is_large() const {
  const int level = first_level_ + 1;
  const double by_sketches = to_sketch(0, level) + to_sketch(1, level) + 1.25 * to_compare(level);
  return stimuli_ >= kFewestSketchedStimuli && level <= kHighestLevel &&
         1.5 * by_sketches < by_factors_;
}

bool PairCosts::is_worth(int level) const {
  if (level <= first_level_ + 1) return true;
  const double more = to_sketch(0, level - 1) + to_sketch(1, level - 1) + to_compare(level);
  return level <= kHighestLevel && sketch_width(level) <= stimuli_ && (1 << level) <= room_ &&
         2 * more < by_factors_;
}

double PairCosts::to_sketch(int side, int level) const {
  return 2.0 * sketch_width(level) * per_vector_[side];
}

double PairCosts::to_compare(int level) const {
  const auto width = static_cast<double>(sketch_width(level));
  return width * width * (25 * stimuli_ + 350 * width);
}

double sketch_bytes(double members, double stimuli, int level) {
  return 8 * stimuli * sketch_width(level) * (2 * members + 6);
}

}  // namespace repcompare
