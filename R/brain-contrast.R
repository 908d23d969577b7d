# The contrast: a score that is linear in the measured kernel. src/core/brain/contrast.h defines it.

# Kernels x (models x samples), the models varying fastest. All are lists of symmetric matrices in
# one order of stimuli, which may hold NA. Each sample leaves out the stimuli in its entry of `absent`.
contrast_scores <- function(kernels, models, control, threads, absent = list(NULL),
                            progress = no_progress) {
  absent <- lapply(absent, function(stimuli) as.integer(stimuli) - 1L)
  scores <- within_memory(
    core_contrast_scores(kernels, models, as.list(control), absent, threads, progress)
  )
  replace(scores, is.na(scores), NA)
}
