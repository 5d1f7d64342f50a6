library(ordinal)
suppressPackageStartupMessages(library(emmeans))
grid <- expand.grid(kept[factors], stringsAsFactors = FALSE)
short <- paste0("f", seq_along(factors))
d <- data.frame(setNames(d[factors], short), participant = d$participant, rating = d$rating)
d$cell <- as.integer(interaction(lapply(d[short], function(f) factor(as.integer(f), seq_len(nlevels(f))))))
model <- function(labels, data, mixed, ...) {
  data$rating <- ordered(data$rating - lowest + 1)
  formula <- reformulate(c("1", labels, if (mixed) "(1 | participant)"), "rating")
  mixing <- if (mixed) list(control = clmm.control(gradTol = 1e-6), ...)
  quietly <- function(x) suppressMessages(suppressWarnings(x))
  quietly(do.call(if (mixed) "clmm" else "clm", c(list(formula, data = data), mixing)))
}

# `finite` lists the rows of `grid` that are neither empty nor all at one end of the scale. Any
# other cell has no finite mean and adds nothing to the likelihood, so the fit leaves it out.
others <- setdiff(finite, baseline)
used <- transform(d[d$cell %in% finite, ], cell = factor(cell, c(baseline, others)))
fit <- model("cell", used, people_differ)
cuts <- length(fit$alpha)
values <- c(fit$alpha, fit$beta)
# In a small study whose people differ this much, clmm's numerical Hessian can be far out. This is its
# likelihood again, with each person's intercept solved in full.
if (people_differ && fit$ST$participant[[1]] > 1.5 && length(values) <= 40 && nrow(used) <= 2000) {
  level <- as.integer(factor(used$rating))
  person <- as.integer(factor(used$participant))
  minus_log_likelihood <- function(p, sd = p[length(p)], u = numeric(max(person))) {
    for (step in 1:200) {
      eta <- c(0, p[-seq_len(cuts)])[used$cell] + sd * u[person]
      a <- c(p[seq_len(cuts)], Inf)[level] - eta
      b <- c(-Inf, p[seq_len(cuts)])[level] - eta
      curvature <- 1 + sd^2 * rowsum(dlogis(a) + dlogis(b), person)
      move <- (sd * rowsum(plogis(a) + plogis(b) - 1, person) - u) / curvature
      if (max(abs(move)) < 1e-10) break
      u <- u + move / (1 + abs(sd * move))
    }
    sum(u^2 + log(curvature)) / 2 - sum(log(pmax(plogis(a) - plogis(b), 1e-300)))
  }
  peak <- nlminb(c(values, fit$ST$participant[[1]]), minus_log_likelihood)
  fit[c("logLik", "Hessian")] <- list(-peak$objective, optimHess(peak$par, minus_log_likelihood))
  values[] <- head(peak$par, -1)
}
curved <- eigen(fit$Hessian, symmetric = TRUE)
covariance <- with(curved, vectors %*% (t(vectors) / pmax(abs(values), 1e-9)))
covariance <- covariance[seq_along(values), seq_along(values)]
weights <- cbind(matrix(0, nrow(grid), cuts), diag(nrow(grid))[, others, drop = FALSE])
combine <- function(weights) {
  se <- sqrt(rowSums((weights %*% covariance) * weights))
  known <- ifelse(se < 100 | length(unique(overlap[finite])) == 1, 1, NA)  # or else it is infinite
  data.frame(estimate = drop(weights %*% values) * known, se = se * known)
}
margin <- qnorm(1 - alpha / 2)

pair <- combn(finite, 2)
pair <- pair[, overlap[pair[1, ]] == overlap[pair[2, ]], drop = FALSE]  # cells whose ratings overlap
compared <- sort(unique(c(pair)))
means <- emmobj(values, covariance, list(cell = compared), weights[compared, ], df = Inf)
tukey <- summary(pairs(means), adjust = "tukey", infer = TRUE, level = 1 - alpha)
tukey <- tukey[combn(compared, 2, paste, collapse = " ") %in% paste(pair[1, ], pair[2, ]), ]
side <- function(rows, suffix) setNames(grid[rows, , drop = FALSE], paste0(factors, suffix))
show("Contrasts", cbind(side(pair[1, ], "_a"), side(pair[2, ], "_b"), with(tukey, data.frame(
  estimate, se = SE, z = z.ratio, p = p.value, low = asymp.LCL, high = asymp.UCL,
  odds_ratio = exp(estimate)))))

centred <- weights
centred[, seq_len(cuts)] <- -1 / cuts
cells <- combine(centred)
cells[-finite, ] <- NA
p <- matrix(NA, nrow(grid), nrow(grid))
p[t(pair)] <- p[t(pair[2:1, ])] <- tukey$p.value
cells <- transform(cells, low = estimate - margin * se, high = estimate + margin * se,
                   letters = group_letters(estimate, p), n = tabulate(d$cell, nrow(grid)))
show("Cell estimates", cbind(grid, cells)[cells$n > 0, ])

# Type II tests: each term against the model of all the terms that do not contain it.
terms <- unlist(lapply(seq_along(factors), function(size) combn(length(factors), size, simplify = FALSE)),
                recursive = FALSE)
varies <- lengths(kept[factors]) > 1
label <- function(term, names = short) paste(names[term], collapse = ":")
fitted <- function(terms) {
  labels <- vapply(Filter(function(term) all(varies[term]), terms), label, "")
  effects <- qr(model.matrix(reformulate(c("1", labels)), d))$rank
  if (effects == length(unique(d$cell))) return(c(fit$logLik, effects))
  c(model(labels, d, repeated, Hess = FALSE)$logLik, effects)
}
show("Term tests", do.call(rbind, Map(function(term, tested) {
  without <- Filter(function(other) !all(term %in% other), terms)
  gain <- fitted(c(without, list(term))) - fitted(without)
  chisq <- if (tested) max(2 * gain[1], 0) else NA
  data.frame(term = label(term, factors), chisq, df = gain[2], p = pchisq(chisq, gain[2], lower.tail = FALSE))
}, terms, tested)))

coded <- setNames(Map(function(levels, column) relevel(factor(column, levels), column[baseline]),
                      kept[factors], grid), short)
design <- model.matrix(reformulate(paste(short[varies], collapse = "*")), coded)
from_cells <- round(solve(design))[-1, , drop = FALSE]
named <- unlist(lapply(Filter(function(term) all(varies[term]), terms), function(term) {
  levels <- Map(function(name, column) paste0(name, levels(column)[-1]), factors[term], coded[term])
  do.call(paste, c(unname(expand.grid(unname(levels))), sep = ":"))
}))
effects <- combine(rbind(diag(length(values))[seq_len(cuts), ], from_cells %*% weights))
effects[cuts + which(rowSums(abs(from_cells[, -finite, drop = FALSE])) > 0), ] <- NA
effect <- ifelse(seq_len(nrow(effects)) > cuts, effects$estimate, NA)
effects <- with(effects, data.frame(
  term = c(names(fit$alpha), named), estimate, se, z = estimate / se, p = 2 * pnorm(-abs(estimate / se)),
  odds_ratio = exp(effect), odds_ratio_low = exp(effect - margin * se), odds_ratio_high = exp(effect + margin * se)))
show("Coefficients", effects[!is.na(effects$estimate), ])
