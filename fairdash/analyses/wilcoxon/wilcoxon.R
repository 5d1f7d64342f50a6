# Average each participant's ratings at each level. One row for each participant pairs them by id.
means <- tapply(d$rating, list(d$participant, d[[factors]]), function(x) sum(x) / length(x))
rated <- !is.na(means)
used <- rated & FALSE
pair <- combn(colnames(means), 2)
tests <- do.call(rbind, Map(function(a, b) {
  # Where only some people rated both levels, go with whichever design keeps more of them.
  both <- rated[, a] & rated[, b]
  paired <- sum(both) >= max(min(sum(rated[, a] & !both), sum(rated[, b] & !both)), 1)
  for_a <- rated[, a] & both == paired
  for_b <- rated[, b] & both == paired
  left_out <- sum((rated[, a] | rated[, b]) & both != paired)
  note <- if (!left_out) "" else
    paste("Left out:", format(left_out, big.mark = ","), "who rated", if (paired) "only one." else "both.")
  if (min(sum(for_a), sum(for_b)) < 2) {
    test <- list(method = "Not tested", statistic = NA, p = NA, effect = NA, equal = 0)
    note <- paste("Fewer than two people rated", if (paired) "both." else "one of the two.")
  } else {
    test <- rank_test(means[for_a, a], means[for_b, b], paired)
    used[for_a, a] <<- used[for_b, b] <<- TRUE
    if (is.na(test$p)) note <- "The ratings of the two are identical."
  }
  higher <- if (is.na(test$effect) || !test$effect) "" else if (test$effect > 0) a else b
  with(test, data.frame(a, b, method, n_a = sum(for_a), n_b = sum(for_b), mean_a = mean(means[for_a, a]),
                        mean_b = mean(means[for_b, b]), statistic, p, p_holm = NA, effect, higher, note, equal))
}, pair[1, ], pair[2, ]))
tests$p_holm <- p.adjust(tests$p, "holm")

# With more than two levels, test them all together.
if (ncol(means) > 2) {
  between <- all(rowSums(rated) == 1)
  whole <- na.omit(means)
  overall <- if (between) kruskal.test(as.list(as.data.frame(means))) else
    if (nrow(whole) > 2) friedman.test(whole)
  if (isTRUE(is.finite(overall$statistic))) with(overall, cat(
    "Overall", if (between) "Kruskal-Wallis" else "Friedman", statistic, parameter, p.value,
    nrow(if (between) means else whole), "\n\n"))
}
show("Every test", tests)

# Each level is described by the people who were tested.
means[!used & rep(colSums(used) > 0, each = nrow(used))] <- NA
p <- matrix(NA, ncol(means), ncol(means), dimnames = dimnames(means)[c(2, 2)])
p[t(pair)] <- p[t(pair[2:1, ])] <- ifelse(is.na(tests$p) & tests$effect == 0, 1, tests$p_holm)
average <- colMeans(means, na.rm = TRUE)
show("Levels", data.frame(level = colnames(means), n = colSums(!is.na(means)), mean = average,
                          median = apply(means, 2, median, na.rm = TRUE), letters = group_letters(average, p)))
