# Draws the sentences of vignette("language") at random from Jane Austen's six novels, which are in
# the public domain. From the package root:
#
#   Rscript data-raw/language-sentences.R

text <- gsub(" +", " ", paste(janeaustenr::austen_books()$text, collapse = " "), useBytes = TRUE)
stop_mark <- "(?<=[.!?]|[.!?]\")(?<!Mr\\.|Mrs\\.|Dr\\.|St\\.) "
lines <- gsub(stop_mark, "\n", text, perl = TRUE, useBytes = TRUE)
sentences <- unique(strsplit(lines, "\n", fixed = TRUE)[[1]])

# Whole sentences, without quotation marks, dashes or headings, and short enough to print.
plain <- grepl("^[A-Z][A-Za-z ,;'.]+[a-z][.!?]$", sentences) & !grepl("CHAPTER|Chapter", sentences)
words <- lengths(strsplit(sentences, " "))

set.seed(1)
drawn <- sample(sentences[plain & words >= 5 & words <= 15])
writeLines(drawn[1:75], "inst/extdata/language/sentences.txt")
