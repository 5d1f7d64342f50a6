# Prepare the ratings for a mixed model, and define what the ordinal and linear scripts share.
suppressPackageStartupMessages(library(emmeans))
grid <- expand.grid(factor_levels[factors], stringsAsFactors = FALSE)
numbered <- function(letter, names) sprintf("%s%d", letter, seq_along(names))
short <- numbered("f", factors)
scaled <- numbered("s", covariates)
for (name in groups) d[[name]] <- factor(as.integer(addNA(d[[name]])))  # A blank counts as one more level.
for (name in covariates) d[[name]] <- as.numeric(sub(",", ".", sub("\u2212", "-", plain(d[[name]]))))
if (length(covariates)) d <- d[complete.cases(d[covariates]), ]
# `random` names the factors f1..., other groups g1..., the covariates v1..., and those in SDs s1...
d <- data.frame(setNames(d[c(factors, groups, covariates)], c(short, numbered("g", groups), numbered("v", covariates))),
                participant = factor(d$participant), rating = d$rating)
for (i in seq_along(covariates)) d[[scaled[i]]] <- c(scale(d[[paste0("v", i)]]))
d$cell <- as.integer(interaction(lapply(d[short], function(f) factor(as.integer(f), seq_len(nlevels(f))))))

varies <- lengths(factor_levels[factors]) > 1
label <- function(term, names = short) paste(names[term], collapse = ":")
# Every main effect and interaction, as the positions of its factors.
terms <- unlist(lapply(seq_along(factors), function(size) combn(length(factors), size, simplify = FALSE)),
                recursive = FALSE)

# A family compares the levels of `of` within each level of `within`, averaging over the cells that
# can exist. This gives its means, the cells behind each, and a column of `pair` for each pair.
layout_of <- function(family) {
  named <- c(family$of, family$within)
  means <- expand.grid(factor_levels[named], stringsAsFactors = FALSE)
  mean_of <- interaction(Map(factor, Map(match, grid[named], factor_levels[named]), lapply(factor_levels[named], seq_along)))
  members <- outer(seq_len(nrow(means)), as.integer(mean_of), "==")
  exists <- members & rep(seq_len(nrow(grid)) %in% possible, each = nrow(means))
  members[rowSums(exists) > 0, ] <- exists[rowSums(exists) > 0, ]
  by_cell <- members / rowSums(members)

  size <- prod(lengths(factor_levels[family$of]))
  control <- match(family$control, means[[1]])
  pair <- if (length(control)) rbind(seq_len(size)[-control], control) else combn(size, 2)
  pair <- do.call(cbind, lapply(seq(0, nrow(means) - 1, size), `+`, pair))
  list(means = means, members = members, by_cell = by_cell, size = size, control = control, pair = pair,
       n = drop(members %*% tabulate(d$cell, nrow(grid))), suffix = if (length(families) > 1) paste(":", family$of) else "")
}
# The columns that name each pair in a table.
names_of_pairs <- function(family, means, pair) {
  side <- function(row, suffix) setNames(means[pair[row, ], family$of, drop = FALSE], paste0(family$of, suffix))
  cbind(side(1, "_a"), side(2, "_b"), means[pair[1, ], family$within, drop = FALSE])
}
# The letters of a family's means, given each pair's p. Each block of `size` means has its own.
letters_of <- function(estimates, pair, pair_p, size) {
  p <- matrix(NA, length(estimates), length(estimates))
  p[t(pair)] <- p[t(pair[2:1, ])] <- pair_p
  unlist(lapply(split(seq_along(estimates), (seq_along(estimates) - 1) %/% size), function(index) {
    group_letters(estimates[index], p[index, index, drop = FALSE])
  }))
}

# Put the columns' real names back into the names of effects, such as "f1person:v1".
real <- c(setNames(factors, short), setNames(groups, numbered("g", groups)), participant = "participant",
          setNames(covariates, numbered("v", covariates)), setNames(sprintf("scale(%s)", covariates), scaled))
real_names <- function(effects) vapply(strsplit(effects, ":(?=[fvs][0-9])", perl = TRUE), function(parts) {
  column <- sub("^(f[0-9]|[vs][0-9]+).*", "\\1", parts)
  paste(ifelse(column %in% names(real), paste0(real[column], substring(parts, nchar(column) + 1)), parts), collapse = ":")
}, "")
values_of <- function(term, data) model.matrix(reformulate(sub(" [|].*", "", term)), data)
# A random term's rows in the table of random effects, given their covariance matrix.
random_rows <- function(term, v) data.frame(
  group = paste(real[strsplit(sub(".*[|] ", "", term), ":")[[1]]], collapse = ":"),
  term = real_names(colnames(values_of(term, d))),
  sd = sqrt(diag(v)), correlation = c(NA, (v[, 1] / sqrt(diag(v) * v[1, 1]))[-1]))

# Print each covariate's slope, by level if it differs by a factor. `slope_of` is given the positions
# of a covariate and of that factor, or NULL, and returns a row for each level.
show_slopes <- function(slope_of) show("Slopes", na.omit(do.call(rbind, lapply(seq_along(covariates), function(i) {
  by <- slope_factors[slope_covariates == i]
  if (!length(by)) return(data.frame(covariate = covariates[i], factor = "", level = "", slope_of(i, NULL)))
  do.call(rbind, lapply(by, function(f) {
    data.frame(covariate = covariates[i], factor = factors[f], level = factor_levels[[factors[f]]], slope_of(i, f))
  }))
}))))
