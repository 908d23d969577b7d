#include "glue.h"

// [[Rcpp::export(rng = false)]]
std::vector<std::string> core_instruction_sets() { return tuned::instruction_sets(); }

// Returns the one that was in use.
// [[Rcpp::export(rng = false)]]
std::string core_use_instruction_set(const std::string& name) {
  std::string previous = tuned::routines().name;
  tuned::use_instruction_set(name);
  return previous;
}
