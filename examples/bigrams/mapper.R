#!/usr/bin/env Rscript
# From rows of id, language, title and text, prints the language and each pair of letters within a word.
invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
input <- file("stdin", open = "r")

while (length(lines <- readLines(input, n = 1000, encoding = "UTF-8")) > 0) {
  for (fields in strsplit(lines, "\t", fixed = TRUE)) {
    if (length(fields) != 4) next
    text <- tolower(fields[4])
    for (word in regmatches(text, gregexpr("[\\p{L}\\p{M}]{2,}", text, perl = TRUE))[[1]]) {
      starts <- seq_len(nchar(word) - 1)
      cat(paste0(fields[2], "\t", substring(word, starts, starts + 1), "\t1\n"), sep = "")
    }
  }
}
