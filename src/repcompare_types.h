#pragma once

// Rcpp includes a header of this name in RcppExports.cpp.

#include "glue.h"
