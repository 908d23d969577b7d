// The comparisons that R/engine-prepare.R builds.

#include <algorithm>
#include <cstdlib>
#include <map>

#include "glue.h"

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

Options view_options(const Rcpp::List& settings, SEXP limits) {
  const std::map<std::string, Method> methods{
      {"monte_carlo", Method::kMonteCarlo}, {"exact", Method::kExact}, {"paper", Method::kPaper}};
  Options options{methods.at(settings["method"]),
                  static_cast<std::int64_t>(number(settings, "draws"))};
  if (SEXP center = field(settings, "center"); !Rf_isNull(center))
    options.center = Rf_asLogical(center);
  options.max_stimuli = number(limits, "stimuli", options.max_stimuli);
  options.max_bytes = std::min(number(limits, "bytes", HUGE_VAL), options.max_bytes);
  return options;
}

// Negative rows are left out.
Sample view_sample(SEXP sample, const Comparison& comparison) {
  Indices rows = Rcpp::as<Indices>(field(sample, "rows"));
  const bool leaves_out = !rows.empty() && rows[0] < 0;
  for (Index& row : rows) row = std::abs(row + 1) - 1;
  const Readout readout{number(sample, "noise"), number(sample, "stimuli"),
                        *comparison.options.center};
  return {std::move(rows), leaves_out, Rcpp::as<Indices>(field(sample, "other_rows")), readout,
          static_cast<std::uint64_t>(number(sample, "seed"))};
}

Rcpp::RObject only_if(bool known, double value) { return known ? Rcpp::wrap(value) : R_NilValue; }

}  // namespace

template <>
Comparison Rcpp::as(SEXP comparison) {
  const List settings = field(comparison, "settings"), entries = field(comparison, "entries");
  Comparison view{as<Members>(field(comparison, "kernels")),
                  {},
                  {},
                  view_options(settings, field(comparison, "limits"))};
  view.route = static_cast<Route>(number(comparison, "route", 0));
  view.moments = as<Moments>(field(comparison, "moments"));
  for (const List digest : List(field(comparison, "digests"))) {
    const MatrixView factor = digest["factor"], images = digest["images"];
    view.digests.push_back({{factor, images}, digest["squares"]});
  }
  SEXP pairs = field(comparison, "pairs");
  const Indices from = as<Indices>(field(pairs, "from")), to = as<Indices>(field(pairs, "to"));
  for (std::size_t pair = 0; pair < from.size(); ++pair)
    view.pairs.emplace_back(from[pair], to[pair]);
  const std::vector<std::string> names = entries.names();
  for (std::size_t k = 0; k < names.size(); ++k)
    view.requests.push_back(view_request(entries[k], names[k], number(settings, "readouts")));
  return view;
}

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

// `formed` has what the core made for each member, which is let go of as it is copied.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_prepare(Comparison& comparison, int stimuli, double noise, Executor& executor) {
  const Findings findings = prepare(comparison, stimuli, noise, executor);
  const Rcpp::List formed = map_list(comparison.members, [](Representation& member) -> SEXP {
    const Kernels made = std::exchange(member.kernels, {});
    if (!made.plain.owner) return R_NilValue;
    return Rcpp::List::create(_["kernel"] = made.plain, _["centred"] = made.centred,
                              _["scale"] = made.scale);
  });
  return Rcpp::List::create(_["formed"] = formed, _["route"] = static_cast<int>(comparison.route),
                            _["moments"] = comparison.moments,
                            _["center"] = *comparison.options.center, _["facts"] = findings.facts,
                            _["cautions"] = findings.cautions);
}

// For the widths of its members, if stimuli were plentiful.
// [[Rcpp::export(rng = false)]]
bool core_gains_by_products(const Comparison& outline) { return gains_by_products(outline, 1e7); }

// Of the first member.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_digest(const Comparison& comparison, SEXP sample, Executor& executor) {
  const Digest made = digest(comparison, 0, view_sample(sample, comparison), executor);
  return Rcpp::List::create(_["factor"] = made.sketch.factor, _["images"] = made.sketch.images,
                            _["squares"] = made.squares);
}

// `estimate` and `se` are pairs x samples x entries.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_compare(const Comparison& comparison, const Rcpp::List& samples,
                        Executor& executor) {
  std::vector<Sample> views;
  for (SEXP sample : samples) views.push_back(view_sample(sample, comparison));
  const Rcpp::Dimension shape(comparison.pairs.size(), views.size(), comparison.requests.size());
  Rcpp::NumericVector estimate(shape), se(shape);
  compare(comparison, views, {estimate.begin(), se.begin()}, executor);
  return Rcpp::List::create(_["estimate"] = with_na(estimate), _["se"] = with_na(se));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_gradient(const Comparison& comparison, SEXP sample, Executor& executor) {
  const auto [estimate, x, y] = gradient(comparison, view_sample(sample, comparison), executor);
  return Rcpp::List::create(_["estimate"] = with_na({estimate.value}),
                            _["se"] = with_na({estimate.se}), _["x"] = x, _["y"] = y);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_explain(const Comparison& comparison, SEXP sample, Executor& executor) {
  const Explanation found = explain(comparison, view_sample(sample, comparison).readout, executor);
  return Rcpp::List::create(_["variance_ratio"] = found.variance_ratios, _["share"] = found.shares,
                            _["patterns"] = found.patterns, _["influence"] = found.influence,
                            _["as_given"] = found.as_given, _["of_spectra"] = found.of_spectra);
}
