library(testthat)
library(repcompare)

test_check("repcompare")
