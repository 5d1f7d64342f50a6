d <- read.csv("ratings.csv", colClasses = "character", check.names = FALSE, na.strings = "",
              fileEncoding = "UTF-8-BOM")
# The download puts an apostrophe before text that a spreadsheet would run.
plain <- function(text) sub("^'([-=+@])", "\\1", text)
names(d) <- plain(names(d))
for (name in names(kept)) d[[name]] <- factor(plain(d[[name]]), kept[[name]])
d <- d[complete.cases(d[names(kept)]), ]
d$rating <- as.integer(d$rating)

show <- function(name, table) {
  options(width = 10000, max.print = 1e6)
  cat(name, "\n")
  if (nrow(table)) print(table, row.names = FALSE, digits = 6)
  cat("\n")
}
