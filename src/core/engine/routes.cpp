// The choice of route, and what each route needs formed beforehand.

#include <algorithm>
#include <cmath>

#include "engine/product_route.h"

namespace repcompare {
namespace {

// Roughly the arithmetic of each. Small kernels are quick and keep the digits that moments square
// away, so moments must save a fair amount.
Route choose_route(double stimuli, const Indices& widths, const std::vector<Pair>& pairs,
                   double max_stimuli) {
  constexpr double kLeastSaving = 2e6;
  double width = 0, squares = 0, reduced = 0, widest = 0;
  for (const double own : widths) {
    width += own;
    squares += own * own;
  }
  for (const auto& [from, to] : pairs) {
    const auto span = static_cast<double>(widths[from] + widths[to]);
    squares += span * span;
    reduced += 2 * std::pow(span, 3) + kLeastSaving;
    widest = std::max(widest, span);
  }
  const auto within = [&](double size, double cost) {
    return size > max_stimuli ? HUGE_VAL : cost;
  };
  const double kernels = within(stimuli, stimuli * stimuli * (width + 2 * pairs.size() * stimuli));
  const double joint = within(width, stimuli * width * width + reduced);
  const double pairwise = within(widest, stimuli * squares + reduced);
  if (kernels <= std::min(joint, pairwise)) return Route::kKernels;
  return joint <= pairwise ? Route::kJointMoments : Route::kPairMoments;
}

// The kernels of features are formed only if they have few more stimuli than the samples.
struct Plan {
  bool forms_kernels;
  double width, operations;
};

// Chooses among the routes that factor, and refuses a kernel that would be too large.
Plan plan_route(Comparison& comparison, Index sampled) {
  const std::vector<Representation>& members = comparison.members;
  const auto stimuli = static_cast<double>(members[0].stimuli);
  const double limit = comparison.options.max_stimuli;
  Indices widths;
  for (const Representation& member : members) {
    if (member.features) widths.push_back(member.features->width);
  }
  const bool only_features = widths.size() == members.size();
  if (only_features && comparison.any_has(kFromSpan))
    comparison.route = choose_route(sampled, widths, comparison.pairs, limit);
  bool forms = !all_of(comparison.requests,
                       [&](auto& one) { return takes_moments(comparison, one.metric); });
  if (forms && only_features) {
    const std::string needy = metrics_without(comparison, kFromSpan);
    check_kernel_size(sampled, limit,
                      needy.empty()
                          ? "No kernels are needed where the features are fewer than that limit."
                          : "The kernels are needed for " + needy + ".");
    forms = stimuli <= std::min(std::max(2000.0, 4.0 * sampled), limit);
  }
  const bool joint = comparison.route == Route::kJointMoments;
  const double width = std::accumulate(widths.begin(), widths.end(), 0.0);
  return {forms, width,
          stimuli * width * ((forms ? stimuli : 0) + (joint ? width : 0)) +
              (members.size() - widths.size()) * std::pow(stimuli, 3) / 3};
}

// Forms the kernels of features, or their joint moments, or both for a mix of metrics.
void take_factoring_route(Comparison& comparison, Index sampled, Executor& executor) {
  std::vector<Representation>& members = comparison.members;
  const Plan plan = plan_route(comparison, sampled);
  executor.expect_operations(plan.operations);
  if (comparison.route == Route::kJointMoments)
    comparison.moments = with_stimuli({}, features_of(members), executor);
  if (!plan.forms_kernels || plan.width == 0) return;
  executor.for_each_job(members.size(), all_of(members, &Representation::concurrent),
                        [&](Index k) { members[k].kernels = members[k].kernels_on({}, executor); });
}

// Refuses at once what products cannot serve and is too large to factor.
void check_leftovers(const Comparison& comparison, Index sampled) {
  const auto is_left = [&](const Request& request) {
    return !is_sketched(comparison.options, request) && request.metric.form == nullptr;
  };
  Comparison rest{comparison.members, comparison.pairs, filtered(comparison.requests, is_left),
                  comparison.options};
  plan_route(rest, sampled);
}

}  // namespace

Comparison on_factoring_route(Comparison comparison, Index stimuli, Executor& executor) {
  comparison.route = Route::kKernels;
  for (Representation& member : comparison.members) member.kernels.plain.symmetrise();
  take_factoring_route(comparison, stimuli, executor);
  return comparison;
}

void take_route(Comparison& comparison, Index stimuli, double least_noise, Executor& executor) {
  if (!comparison.moments.gram.empty()) {
    comparison.route = Route::kJointMoments;
  } else if (const auto route = choose_product_route(comparison, stimuli, least_noise)) {
    check_leftovers(comparison, stimuli);
    comparison.route = *route;
  } else {
    take_factoring_route(comparison, stimuli, executor);
  }
}

}  // namespace repcompare
