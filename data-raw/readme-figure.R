# The README's picture. Run it from the package's root: Rscript data-raw/readme-figure.R

library(repcompare)

distances <- compare_kernels(example_kernels(), metrics = "tvd", method = "exact")
ggplot2::ggsave(
  file.path("man", "figures", "README-distances.png"), plot(distances),
  width = 7, height = 5.9, dpi = 120
)
