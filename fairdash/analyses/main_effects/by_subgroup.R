factors <- setdiff(factors, by)
groups <- factor_levels[[by]]
rows <- level_names(factors)
size <- nrow(rows)
cells <- data.frame(rows[rep(seq_len(size), length(groups)), ], group = rep(groups, each = size))
X <- indicators(factors)
means <- means_of(do.call(cbind, lapply(groups, function(group) X * (d[[by]] == group))))

later <- (size + 1):nrow(cells)
gaps <- data.frame(cells[later, ], baseline = groups[1], differences(means, later, (later - 1) %% size + 1))
gaps <- gaps[!is.na(gaps$estimate), ]
gaps$p_holm <- p.adjust(gaps$p, "holm")

# Are the gaps between a factor's levels the same in every group of five people or more?
people <- tapply(d$participant, d[[by]], function(ids) length(unique(ids)))
tested <- which(people >= 5)
interaction_of <- function(name) {
  at <- outer((tested - 1) * size, which(rows$factor == name), "+")
  at <- at[, colSums(matrix(means$people[at] < 5, nrow(at))) == 0, drop = FALSE]
  do.call(rbind, lapply(2:nrow(at), function(row) against_first(means, at[row, ]) - against_first(means, at[1, ])))
}
tests <- no_test
if (length(tested) > 1) {
  contrasts <- lapply(factors, interaction_of)
  contrasts <- c(contrasts, list(do.call(rbind, contrasts)))
  tests <- do.call(rbind, lapply(contrasts, wald_test, e = means, people = min(people[tested])))
}
terms <- data.frame(term = c(factors, "(all together)"), tests, row.names = NULL)
terms$p_holm <- c(p.adjust(head(terms$p, -1), "holm"), NA)

show("Marginal means", data.frame(cells, means_table(means))[means$n > 0, ])
show("Differences", gaps)
show("Term tests", terms)
