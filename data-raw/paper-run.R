# The full-size run behind vignette("paper"): the experiments of Schuett (2024) as its text
# describes them, again with each way in which the author's later scripts differ from the text, and
# again with centred kernels and with microsoft/resnet-18 in place of timm's ResNet-18. Every weight
# of that network equals timm/resnet18.tv_in1k's, a copy of the torchvision weights in the paper.
#
#   Rscript data-raw/paper-run.R KERNELS.npz ROW_CENTRED_KERNELS.npz
#
# coco_kernels.py writes both files, for all 768 photographs. In the second, each stimulus's mean
# over features was subtracted first. Run it from the package's root.

library(repcompare)

files <- commandArgs(trailingOnly = TRUE)
if (length(files) != 2) stop("Give the file of kernels and the file of row-centred kernels.")
plain <- read_kernels(files[1])
row_centred <- read_kernels(files[2])

resnet18 <- grep("^resnet18", names(plain), value = TRUE)
microsoft <- replace(plain, resnet18, plain[sub("resnet18", "microsoft", resnet18)])

sizes <- c(25, 50, 100)
repeats <- 100
metrics <- c(
  "tvd", "jsd", "js_divergence", "cka_distance", "cka_angle", "rsa_distance", "rsa_angle"
)
half_rate <- function(n) noise_weight(n, rate = 1 / 200)

layers <- function(kernels, networks) kernels[grep(networks, names(kernels))]
first_stimuli <- function(kernels, n) lapply(kernels, function(kernel) kernel[1:n, 1:n])

# Every run sees the same subsets. Like the paper's, it is not corrected for their overlap.
resample <- function(kernels, method = "exact", ...) {
  set.seed(1)
  stability(layers(kernels, "^resnet"), NULL, sizes, repeats, metrics,
    method = method, correct = FALSE, ...
  )
}

# CKA of all pairs in stability()'s order, with each kernel centred by the function `centre`.
alignments <- function(kernels, rows, centre) {
  vectors <- sapply(kernels, function(kernel) centre(kernel[rows, rows]))
  cosines <- cov2cor(crossprod(vectors))
  cosines[lower.tri(cosines)]
}

# Replaces a run's CKA by one that the package does not offer, on the same subsets.
replace_cka <- function(run, kernels, centre) {
  kernels <- layers(kernels, "^resnet")
  set.seed(1)
  for (size in sizes) {
    cka <- replicate(repeats, alignments(kernels, sample.int(nrow(kernels[[1]]), size), centre))
    values <- list(cka_distance = 1 - cka, cka_angle = acos(cka))
    for (metric in names(values)) {
      rows <- run$size == size & run$metric == metric
      run$mean[rows] <- rowMeans(values[[metric]])
      run$sd[rows] <- apply(values[[metric]], 1, sd)
    }
  }
  run
}

one_side <- function(kernel) sweep(kernel, 2, colMeans(kernel))
both_sides <- function(kernel) one_side(t(one_side(kernel)))

# Table 1, and each metric's means against those of TVD as in Figure 4.
summarise_run <- function(run) {
  table <- as.data.frame(stability_table(run))
  against_tvd <- Map(function(size, metric) {
    means <- function(metric) run$mean[run$size == size & run$metric == metric]
    tvd <- means("tvd")
    c(correlation = cor(means(metric), tvd), below_tvd = mean(means(metric) < tvd))
  }, table$size, table$metric)
  data.frame(table, do.call(rbind, against_tvd))
}

# Figure 5.
variance_peaks <- function(kernels) {
  set.seed(1)
  points <- plot_variance(first_stimuli(layers(kernels, "^resnet"), 100))$data
  aggregate(variance ~ metric + method, points, max)
}

# Figure 3: each block's distance from the one before, and from the nearest layer of ResNet-18.
transformer_path <- function(kernels) {
  kernels <- first_stimuli(layers(kernels, "^(resnet18|vit)"), 200)
  distances <- as.matrix(compare_kernels(kernels, metrics = "jsd", method = "exact"))
  is_block <- startsWith(rownames(distances), "vit")
  blocks <- distances[is_block, is_block]
  data.frame(
    block = seq_len(nrow(blocks)), step = c(NA, diag(blocks[-1, ])),
    cluster = cutree(hclust(as.dist(blocks), "average"), 3),
    to_resnet18 = apply(distances[is_block, !is_block], 1, min)
  )
}

save_table <- function(table, name) {
  table[] <- lapply(table, function(column) if (is.double(column)) signif(column, 6) else column)
  write.csv(table, file.path("inst", "extdata", name), row.names = FALSE, quote = FALSE)
}

text <- resample(plain)
# Two-sided centring gives the package's CKA back only if replace_cka() has the same subsets.
stopifnot(all.equal(replace_cka(text, plain, both_sides), text))

runs <- list(
  text = text,
  row_centred = resample(row_centred),
  half_rate = resample(plain, noise = half_rate),
  one_sided_cka = replace_cka(text, plain, one_side),
  scripts = replace_cka(resample(row_centred, noise = half_rate), row_centred, one_side),
  paper_sampler = resample(plain, method = "paper"),
  centred = resample(plain, center = TRUE),
  microsoft = resample(microsoft),
  text_resnet18 = text[text$to %in% resnet18, ]
)
tables <- Map(data.frame, variant = names(runs), lapply(runs, summarise_run))
save_table(do.call(rbind, tables), "paper-stability.csv")
save_table(variance_peaks(plain), "paper-variance.csv")
save_table(transformer_path(plain), "paper-transformer.csv")
logits <- as.data.frame(describe_kernels(microsoft["resnet18/fc"]))
save_table(logits["mean_share"], "paper-fc.csv")
