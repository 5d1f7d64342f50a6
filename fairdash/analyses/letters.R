# Two items share a letter exactly when their p is not below alpha. The lowest estimate gets "a".
group_letters <- function(estimates, p) {
  diag(p) <- 1
  # Drop the items with the most missing p-values, until every remaining pair has one.
  items <- which(!is.na(estimates))
  while (any((gaps <- colSums(is.na(p[items, items, drop = FALSE]))) > 0)) items <- items[gaps < max(gaps)]
  items <- items[order(round(estimates[items], 9))]
  alike <- p[items, items, drop = FALSE] >= alpha
  covered <- alike * 0
  # Cover every pair that does not differ with a group whose members all do not differ.
  groups <- list()
  for (i in seq_along(items)) while (length(waiting <- which(alike[i, ] & !covered[i, ]))) {
    group <- alike[i, ] & alike[max(waiting), ]
    for (j in which(group)) if (group[j]) group <- group & alike[j, ]
    covered[group, group] <- covered[group, group] + 1
    groups <- c(groups, list(group))
  }
  # Remove any group whose pairs are all covered by other groups.
  for (i in seq_along(groups)) if (min(covered[(group <- groups[[i]]), group]) > 1) {
    covered[group, group] <- covered[group, group] - 1
    groups[i] <- list(NULL)
  }
  groups <- Filter(length, groups)
  first <- order(vapply(groups, function(group) paste(1 - group, collapse = ""), ""))
  alphabet <- c(letters, LETTERS, intToUtf8(setdiff(192:700, c(215, 247)), TRUE))
  marks <- rep("", length(estimates))
  for (i in seq_along(first)) {
    members <- items[groups[[first[i]]]]
    marks[members] <- paste0(marks[members], alphabet[i])
  }
  marks
}
