# Read the ratings, and keep the rows that have the levels listed in `factor_levels`.
d <- read.csv("ratings.csv", colClasses = "character", check.names = FALSE, na.strings = "",
              fileEncoding = "UTF-8-BOM")
# The download puts an apostrophe before text that a spreadsheet would run.
plain <- function(text) sub("^'([-=+@])", "\\1", text)
names(d) <- plain(names(d))
for (name in names(factor_levels)) d[[name]] <- factor(plain(d[[name]]), factor_levels[[name]])
d <- d[complete.cases(d[names(factor_levels)]), ]
d$rating <- as.numeric(d$rating)

# Print a table under its name, with six significant digits.
show <- function(name, table) {
  column <- function(heading, values) {
    format(c(heading, if (is.numeric(values)) sprintf("%.6g", values) else values), justify = "right")
  }
  writeLines(c(name, do.call(paste, unname(Map(column, names(table), table))), ""))
}
