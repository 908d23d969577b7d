library(repcompare)

layers <- c(
  "pixels",
  "resnet18/layer1.0", "resnet18/layer3.0", "resnet18/avgpool",
  "resnet50/layer1.0", "resnet50/layer3.0", "resnet50/avgpool",
  "vit_b_16/block1", "vit_b_16/block12"
)
kernels <- example_kernels()[layers]
distances <- as.matrix(compare_kernels(kernels, metrics = "tvd", method = "exact"), "tvd")

# Numbered columns keep the table within 80 characters.
dimnames(distances) <- list(paste(format(seq_along(layers)), layers), seq_along(layers))
cat(
  "\nTotal variation distances between layers, on", nrow(kernels$pixels), "photographs",
  "\n(0: a linear readout predicts the same from both; 1: always told apart)\n\n"
)
print(round(distances, 3))
cat("\nNext, in R: library(repcompare); ?compare_kernels\n")
