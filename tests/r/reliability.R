# Writes expected/reliability.csv and .json: made-up answers to five items, with blanks, and what
# psych::alpha makes of them. Run it in this folder, as `Rscript reliability.R`.
suppressMessages({library(psych); library(jsonlite)})
set.seed(27)
trait <- rnorm(90)
items <- sapply(c(a = 1.5, b = 1, c = 0.8, d = 0.1, e = -0.6), function(loading)
  pmin(pmax(round(4 + loading * trait + rnorm(90)), 1), 7))
items[sample(length(items), 25)] <- NA
items <- items[rowSums(!is.na(items)) >= 3, ]
write.csv(items, "expected/reliability.csv", row.names = FALSE, na = "")
result <- suppressWarnings(psych::alpha(items, warnings = FALSE))
write_json(list(
  alpha = result$total$raw_alpha,
  low = unname(unlist(result$feldt$lower.ci)),
  high = unname(unlist(result$feldt$upper.ci)),
  item_rest = result$item.stats$r.drop,
  alpha_without = result$alpha.drop$raw_alpha
), "expected/reliability.json", auto_unbox = TRUE, digits = 8)
