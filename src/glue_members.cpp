#include "glue_members.h"

#include <utility>

using repcompare::Features;
using repcompare::Index;
using repcompare::Square;

namespace {

Square view_square(SEXP matrix) {
  return Rf_isNull(matrix) ? Square{} : Square{REAL_RO(matrix), Rf_nrows(matrix)};
}

// Arrays, data frames and most wide files are read where they lie, and R reads all else.
Features view_source(SEXP values, const std::string& name, Index stimuli, Index width) {
  if (Rf_inherits(values, "repcompare_feature_file")) {
    const Rcpp::Function describe = Rcpp::Environment::namespace_env("repcompare")["plain_layout"];
    const Rcpp::RObject layout = describe(values);
    if (!layout.isNULL()) {
      return repcompare::features_in_file(
          name, stimuli, width,
          {Rf_translateChar(STRING_ELT(field(layout, "path"), 0)),
           static_cast<std::int64_t>(number(layout, "offset")), number(layout, "size") == 4});
    }
  }
  const bool listed = Rf_inherits(values, "data.frame");
  if (!listed && !Rf_isArray(values)) {
    const auto source = [=](const repcompare::Indices& rows, Index first,
                            repcompare::Target block) {
      const Rcpp::Function read = Rcpp::Environment::namespace_env("repcompare")["feature_values"];
      block = view_matrix(
          Rcpp::NumericMatrix(read(values, Rcpp::String(name, CE_UTF8), one_based(rows),
                                   one_based(repcompare::index_range(first, block.cols())))));
    };
    return {name, stimuli, width, source, false};
  }
  std::vector<repcompare::Column> columns;
  for (Index j = 0; j < width; ++j) {
    SEXP column = listed ? VECTOR_ELT(values, j) : values;
    const Index start = listed ? 0 : j * Rf_nrows(values);
    const bool real = TYPEOF(column) == REALSXP;
    columns.push_back(
        {real ? REAL_RO(column) + start : nullptr, real ? nullptr : INTEGER_RO(column) + start});
  }
  return repcompare::features_in_place(name, stimuli, std::move(columns));
}

}  // namespace

Features view_features(const Rcpp::List& representation, const std::string& name) {
  Features features = view_source(field(representation, "features"), name,
                                  number(representation, "size"), number(representation, "width"));
  for (const Rcpp::List step : Rcpp::List(field(representation, "steps"))) {
    const auto axis =
        number(step, "margin") == 1 ? repcompare::Axis::kStimuli : repcompare::Axis::kFeatures;
    features = features.adjusted({axis, to_array(step["shift"]), to_array(step["scale"])});
  }
  return features.subset(zero_based(field(representation, "rows")));
}

std::vector<repcompare::Representation> view_members(const Rcpp::List& members) {
  std::vector<repcompare::Representation> views;
  SEXP names = members.names();
  for (SEXP member : members) {
    const std::string name =
        Rf_isNull(names) ? "" : Rf_translateCharUTF8(STRING_ELT(names, views.size()));
    if (Rf_isMatrix(member)) {
      views.push_back({name, Rf_nrows(member), {view_square(member)}, {}});
      continue;
    }
    const Features features = view_features(member, name);
    views.push_back({name,
                     features.stimuli,
                     {view_square(field(member, "kernel")), view_square(field(member, "centred")),
                      number(member, "scale", 1)},
                     features});
  }
  return views;
}

repcompare::Moments view_moments(SEXP moments) {
  repcompare::Moments view{{}, view_square(field(moments, "gram"))};
  for (const Rcpp::List part : Rcpp::List(field(moments, "parts"))) {
    view.parts.push_back({part["start"], part["scale"], to_array(part["shift"])});
  }
  return view;
}

SEXP take_square(Square& square) {
  const Square taken = std::exchange(square, {});
  return taken.owner ? SEXP{to_matrix(taken.view())} : R_NilValue;
}

SEXP take_moments(repcompare::Moments& moments) {
  if (!moments.gram.owner) return R_NilValue;
  const Rcpp::List parts = map_list(moments.parts, [](const repcompare::Moments::Part& part) {
    return Rcpp::List::create(_["start"] = part.start, _["scale"] = part.scale,
                              _["shift"] = to_vector(part.shift));
  });
  return Rcpp::List::create(_["parts"] = parts,
                            _["gram"] = Rcpp::RObject(take_square(moments.gram)));
}

Rcpp::List to_columns(const std::vector<repcompare::KernelFacts>& facts) {
  using Facts = repcompare::KernelFacts;
  const auto column = [&](double Facts::*fact) {
    return Rcpp::NumericVector(facts.begin(), facts.end(),
                               [&](const Facts& one) { return one.*fact; });
  };
  return Rcpp::List::create(
      _["largest_entry"] = column(&Facts::largest_entry), _["norm"] = column(&Facts::norm),
      _["centred_norm"] = column(&Facts::centred_norm), _["trace"] = column(&Facts::trace),
      _["centred_trace"] = column(&Facts::centred_trace), _["offset"] = column(&Facts::offset),
      _["lowest_eigenvalue"] = column(&Facts::lowest_eigenvalue));
}

std::vector<std::string> to_texts(const repcompare::Cautions& cautions) {
  std::vector<std::string> texts;
  for (const repcompare::Error& caution : cautions) texts.emplace_back(caution.what());
  return texts;
}
