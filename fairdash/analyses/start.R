d <- read.csv("ratings.csv", colClasses = "character", check.names = FALSE, na.strings = "",
              fileEncoding = "UTF-8-BOM")
# The download puts an apostrophe before text that a spreadsheet would run.
plain <- function(text) sub("^'([-=+@])", "\\1", text)
names(d) <- plain(names(d))
for (name in names(kept)) d[[name]] <- factor(plain(d[[name]]), kept[[name]])
d <- d[complete.cases(d[names(kept)]), ]
d$rating <- as.integer(d$rating)

show <- function(name, table) {
  column <- function(heading, values) {
    format(c(heading, if (is.numeric(values)) sprintf("%.6g", values) else values), justify = "right")
  }
  writeLines(c(name, do.call(paste, unname(Map(column, names(table), table))), ""))
}
