# Kernels of related random features, so that their distances lie well inside their ranges.
plot_kernels <- function(names = c("net/b", "input", "net/a", "alt/z", "alt/y"), stimuli = 20) {
  withr::local_seed(1)
  shared <- matrix(stats::rnorm(stimuli * 6), stimuli)
  kernels <- lapply(seq_along(names), function(k) {
    tcrossprod(shared + stats::rnorm(length(shared), sd = 0.5 * k / length(names)))
  })
  stats::setNames(kernels, names)
}

# The texts of a plot as it is drawn, which must give no warning or message.
drawn_text <- function(plot) {
  withr::local_pdf(NULL)
  texts <- function(grob) {
    c(as.character(grob$label), unlist(lapply(c(grob$grobs, grob$children), texts)))
  }
  unname(texts(testthat::expect_silent(ggplot2::ggplotGrob(plot))))
}

expect_drawn <- function(plot, texts) {
  testthat::expect_equal(setdiff(texts, drawn_text(plot)), character())
}

# What the first layer with this geom draws.
drawn_layer <- function(plot, geom) {
  index <- Position(function(layer) inherits(layer$geom, geom), plot$layers)
  if (!is.na(index)) ggplot2::layer_data(plot, index)
}

stored_result <- function(name) readRDS(release_fixture(paste0(name, ".rds")))
