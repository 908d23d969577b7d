# Judges the log of R CMD check, which itself fails only on errors.

checks <- tools::check_packages_in_dir_details(logs = commandArgs(trailingOnly = TRUE))

# The example kernels and the debugging symbols that R asks for exceed the 5 MB that draw a note.
is_size <- checks$Check == "installed package size"
# Debian has no RNifti.
lacks_rnifti <- grepl("^Package suggested but not available for checking: .RNifti.$", checks$Output)
unavoidable <- checks$Status == "NOTE" & (is_size | lacks_rnifti)
findings <- checks[checks$Status %in% c("ERROR", "FAILURE", "WARNING", "NOTE") & !unavoidable, ]
if (nrow(findings) > 0) {
  print(findings)
  quit(status = 1)
}
cat("No errors, warnings or avoidable notes.\n")
