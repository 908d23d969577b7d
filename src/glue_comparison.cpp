// The comparisons that R/engine-prepare.R builds. Progress is in per cent.

#include <algorithm>
#include <cstdlib>

#include "glue_members.h"

using namespace repcompare;

namespace {

// An entry that is not `built_in` only says what it needs.
Request view_request(const Rcpp::List& entry, const std::string& name, double readouts) {
  Request request{{}, number(entry, "readouts", readouts)};
  Metric& metric = request.metric;
  if (SEXP known = field(entry, "built_in"); !Rf_isNull(known))
    metric = find_metric(Rcpp::as<std::string>(known));
  if (SEXP target = field(entry, "target"); !Rf_isNull(target)) request.target = Rf_asReal(target);
  const std::string mean = entry["mean"], needs = entry["needs"];
  metric.name = name;
  if (needs == "kernel") metric.traits |= kTakesIndefinite;
  if (number(entry, "predictive") != 0) metric.traits |= kPredictive;
  if (mean != "ignored") metric.traits |= mean == "center" ? kFollowsCenter : kKeepsMean;
  metric.parameter = number(field(entry, "parameters"), metric.parameter_name.c_str(), 0);
  return request;
}

Comparison view_comparison(const Rcpp::List& comparison) {
  const Rcpp::List settings = comparison["settings"], entries = comparison["entries"];
  const std::string method = settings["method"];
  Comparison view{view_members(comparison["kernels"]),
                  {},
                  {},
                  {method == "exact" ? Method::kExact
                                     : (method == "paper" ? Method::kPaper : Method::kMonteCarlo),
                   static_cast<std::int64_t>(number(settings, "draws"))},
                  static_cast<Route>(number(comparison, "route", 0)),
                  view_moments(field(comparison, "moments"))};
  if (SEXP center = field(settings, "center"); !Rf_isNull(center))
    view.options.center = Rf_asLogical(center);
  SEXP limits = field(comparison, "limits");
  view.options.max_stimuli = number(limits, "stimuli", view.options.max_stimuli);
  view.options.max_bytes = std::min(number(limits, "bytes", HUGE_VAL), view.options.max_bytes);
  for (const Rcpp::List digest : Rcpp::List(field(comparison, "digests"))) {
    view.digests.push_back(
        {{view_matrix(digest["factor"]), view_matrix(digest["images"])}, digest["squares"]});
  }
  SEXP pairs = field(comparison, "pairs");
  const Indices from = zero_based(field(pairs, "from")), to = zero_based(field(pairs, "to"));
  for (std::size_t pair = 0; pair < from.size(); ++pair)
    view.pairs.emplace_back(from[pair], to[pair]);
  const std::vector<std::string> names = entries.names();
  for (const Rcpp::List entry : entries) {
    view.requests.push_back(
        view_request(entry, names[view.requests.size()], number(settings, "readouts")));
  }
  return view;
}

// Negative rows are left out.
Sample view_sample(SEXP sample, const Comparison& comparison) {
  Indices rows = zero_based(field(sample, "rows"));
  const bool leaves_out = !rows.empty() && rows[0] < 0;
  for (Index& row : rows) row = std::abs(row + 1) - 1;
  return {std::move(rows),
          leaves_out,
          zero_based(field(sample, "other_rows")),
          {number(sample, "noise"), number(sample, "stimuli"), *comparison.options.center},
          static_cast<std::uint64_t>(number(sample, "seed"))};
}

Rcpp::RObject only_if(bool known, double value) { return known ? Rcpp::wrap(value) : R_NilValue; }

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_metrics() {
  return map_list(metrics(), [](const Metric& metric) {
    return Rcpp::List::create(
        _["built_in"] = metric.name, _["label"] = metric.label, _["lower"] = 0.0,
        _["upper"] = metric.upper,
        _["indefinite_upper"] = only_if(metric.has(kWidens), 2 * metric.upper),
        _["chance"] = only_if(metric.has(kChanceIsOne), 1),
        _["needs"] = metric.has(kTakesIndefinite) ? "kernel" : "valid_kernel",
        _["predictive"] = metric.has(kPredictive),
        _["mean"] = metric.has(kFollowsCenter) ? "center" : "ignored",
        _["sampled"] = is_integral(metric.quantity), _["differentiable"] = metric.differentiable(),
        _["from_span"] = metric.has(kFromSpan), _["tiled"] = metric.form != nullptr,
        _["parameters"] = metric.parameter_name.empty()
                              ? Rcpp::List()
                              : Rcpp::List::create(_[metric.parameter_name] = metric.parameter));
  });
}

// `formed` has what the core made for each member.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_prepare(const Rcpp::List& comparison, int stimuli, double noise, int threads,
                        const Rcpp::Function& progress) {
  Comparison view = view_comparison(comparison);
  Executor executor = make_executor(threads, progress);
  const Findings findings = prepare(view, stimuli, noise, executor);
  const Rcpp::List formed = map_list(view.members, [](Representation& member) -> SEXP {
    if (!member.kernels.plain.owner) return R_NilValue;
    const Rcpp::RObject plain = take_square(member.kernels.plain),
                        centred = take_square(member.kernels.centred);
    return Rcpp::List::create(_["kernel"] = plain, _["centred"] = centred,
                              _["scale"] = member.kernels.scale);
  });
  return Rcpp::List::create(
      _["formed"] = formed, _["route"] = static_cast<int>(view.route),
      _["moments"] = Rcpp::RObject(take_moments(view.moments)), _["center"] = *view.options.center,
      _["facts"] = to_columns(findings.facts), _["cautions"] = to_texts(findings.cautions));
}

// For the widths of its members, if stimuli were plentiful.
// [[Rcpp::export(rng = false)]]
bool core_gains_by_products(const Rcpp::List& comparison) {
  return gains_by_products(view_comparison(comparison), 1e7);
}

// Of the first member.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_digest(const Rcpp::List& comparison, SEXP sample, int threads,
                       const Rcpp::Function& progress) {
  const Comparison view = view_comparison(comparison);
  Executor executor = make_executor(threads, progress);
  const Digest made = digest(view, 0, view_sample(sample, view), executor);
  return Rcpp::List::create(_["factor"] = to_matrix(made.sketch.factor),
                            _["images"] = to_matrix(made.sketch.images),
                            _["squares"] = made.squares);
}

// `estimate` and `se` are pairs x samples x entries.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_compare(const Rcpp::List& comparison, const Rcpp::List& samples, int threads,
                        const Rcpp::Function& progress) {
  const Comparison view = view_comparison(comparison);
  std::vector<Sample> views;
  for (SEXP sample : samples) views.push_back(view_sample(sample, view));
  const Rcpp::Dimension shape(view.pairs.size(), views.size(), view.requests.size());
  Rcpp::NumericVector estimate(shape), se(shape);
  Executor executor = make_executor(threads, progress);
  compare(view, views, {estimate.begin(), se.begin()}, executor);
  return Rcpp::List::create(_["estimate"] = with_na(estimate), _["se"] = with_na(se));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_gradient(const Rcpp::List& comparison, SEXP sample, int threads,
                         const Rcpp::Function& progress) {
  const Comparison view = view_comparison(comparison);
  Executor executor = make_executor(threads, progress);
  const Gradients found = gradient(view, view_sample(sample, view), executor);
  return Rcpp::List::create(
      _["estimate"] = with_na({found.estimate.value}), _["se"] = with_na({found.estimate.se}),
      _["x"] = with_na(to_matrix(found.first)), _["y"] = with_na(to_matrix(found.second)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_explain(const Rcpp::List& comparison, SEXP sample, int threads,
                        const Rcpp::Function& progress) {
  const Comparison view = view_comparison(comparison);
  Executor executor = make_executor(threads, progress);
  const Explanation found = explain(view, view_sample(sample, view).readout, executor);
  return Rcpp::List::create(
      _["variance_ratio"] = to_vector(found.variance_ratios), _["share"] = to_vector(found.shares),
      _["patterns"] = to_matrix(found.patterns), _["influence"] = to_vector(found.influence),
      _["as_given"] = found.as_given, _["of_spectra"] = with_na(Rcpp::wrap(found.of_spectra)));
}
