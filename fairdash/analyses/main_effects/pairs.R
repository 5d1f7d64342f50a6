# Every pair of some positions, one to a row.
pairs_of <- function(positions) {
  if (length(positions) < 2) matrix(0L, 0, 2) else t(combn(positions, 2))
}

# Holm's p among each factor's pairs, but never below the factor's own.
adjust_pairs <- function(pairs, terms) {
  within <- ave(pairs$p, pairs$factor, FUN = function(p) p.adjust(p, "holm"))
  pmax(within, terms$p_holm[match(pairs$factor, terms$term)])
}

# Letters for one factor's levels, from its adjusted p in the order of `pairs_of`.
letters_from <- function(estimates, p) {
  if (all(is.na(p))) return(rep("", length(estimates)))
  square <- diag(length(estimates))
  at <- pairs_of(seq_along(estimates))
  square[at] <- square[at[, 2:1, drop = FALSE]] <- p
  group_letters(estimates, square)
}
