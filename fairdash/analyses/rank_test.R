# A Wilcoxon test. It removes round-off and chooses between the exact and the approximate p-value
# itself, because R's own choices differ between its versions.
rank_test <- function(x, y, paired) {
  values <- round(if (paired) x - y else c(x, y), 9)
  exact <- max(length(x), length(y)) < 50 && !anyDuplicated(if (paired) abs(c(0, values)) else values)
  ranked <- values[values != 0]
  if (if (paired) !length(ranked) else all(values == values[1])) {
    return(list(method = "Not tested", statistic = if (paired) 0 else length(x) * length(y) / 2,
                p = NA, effect = 0, equal = if (paired) length(x) else 0))
  }
  test <- if (paired) wilcox.test(ranked, exact = exact) else
    wilcox.test(values[seq_along(x)], values[-seq_along(x)], exact = exact)
  most <- if (paired) sum(seq_along(ranked)) else length(x) * length(y)
  list(method = test$method, statistic = unname(test$statistic), p = test$p.value,
       effect = unname(2 * test$statistic / most - 1), equal = if (paired) sum(values == 0) else 0)
}
