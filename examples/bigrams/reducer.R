#!/usr/bin/env Rscript
# Sums the counts of each language and pair. sprintf keeps R from printing 100000 as 1e+05.
input <- file("stdin", open = "r")
current <- NULL
total <- 0
finish <- function() if (!is.null(current)) cat(sprintf("%s\t%.0f\n", current, total))

while (length(lines <- readLines(input, n = 1000)) > 0) {
  for (fields in strsplit(lines, "\t", fixed = TRUE, useBytes = TRUE)) {
    key <- paste(fields[1], fields[2], sep = "\t")
    if (!identical(key, current)) {
      finish()
      current <- key
      total <- 0
    }
    total <- total + as.numeric(fields[3])
  }
}
finish()
