rows <- level_names(factors)
X <- indicators(factors)
means <- means_of(X)
positions <- lapply(factors, function(name) which(rows$factor == name))

# One regression on all the factors. A column that the earlier ones determine is left out.
decomposed <- qr(X)
kept <- sort(decomposed$pivot[seq_len(decomposed$rank)])
columns <- X[, kept, drop = FALSE]
design$variables <- data.frame(y, columns = I(columns))
model <- svyglm(y ~ 0 + columns, design)
fit <- means
fit$values <- replace(numeric(ncol(X)), kept, coef(model))
fit$V[] <- 0
fit$V[kept, kept] <- vcov(model)
# Intervals and tests enlarge the covariance for the number of coefficients, as Stata does.
fit$extra <- fit$extra + fit$V * ((nrow(X) - 1) / max(nrow(X) - length(kept), 1) - 1)
# The difference between two levels can be estimated if the null space does not tell them apart.
parts <- eigen(crossprod(X), symmetric = TRUE)
null_space <- parts$vectors[, parts$values <= 1e-11 * parts$values[1], drop = FALSE]
estimable <- as.matrix(dist(cbind(0, null_space)))^2 < 1e-9

first <- match(rows$factor, rows$factor)
later <- which(first != seq_along(first))
effects <- differences(fit, later, first[later])
effects[!estimable[cbind(later, first[later])], ] <- NA

terms <- data.frame(term = factors, do.call(rbind, lapply(positions, function(at) {
  at <- at[fit$people[at] >= 5]
  if (length(at)) at <- at[estimable[at[which.max(rowSums(estimable[at, at, drop = FALSE]))], at]]
  wald_test(fit, against_first(fit, at), length(unique(d$participant)))
})))
terms$p_holm <- p.adjust(terms$p, "holm")

at <- do.call(rbind, lapply(positions, pairs_of))
pairs <- data.frame(factor = rows$factor[at[, 1]], a = rows$level[at[, 1]], b = rows$level[at[, 2]],
                    differences(means, at[, 1], at[, 2]))
pairs$p_adjusted <- adjust_pairs(pairs, terms)
marks <- Map(function(name, at) letters_from(means$values[at], pairs$p_adjusted[pairs$factor == name]), factors, positions)

show("Marginal means", data.frame(rows, means_table(means), letters = unlist(marks, use.names = FALSE)))
show("AMCEs", data.frame(rows[later, ], baseline = rows$level[first[later]], effects))
show("Term tests", terms)
show("Contrasts", pairs)
