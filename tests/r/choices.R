# Makes the studies in choices/, and what R says of each. Run it in this folder: Rscript choices.R
suppressMessages({library(survey); library(jsonlite)})
set.seed(27)
save_case <- function(name, d, answers) {
  if (!is.null(d)) write.csv(d, sprintf("choices/%s.csv", name), row.names = FALSE, na = "", quote = FALSE)
  write_json(answers, sprintf("choices/%s.json", name), auto_unbox = TRUE, digits = 10)
}
clustered <- function(d) svydesign(ids = ~participant, weights = ~1, data = d)
wald <- function(model, term) {
  test <- regTermTest(model, term, df = Inf)
  data.frame(chisq = c(test$chisq), df = test$df)
}

# `tasks` has each person's number of choices between two profiles.
conjoint <- function(tasks, change = identity) {
  participant <- rep(seq_along(tasks), 2 * tasks)
  draw <- function(levels) sample(levels, length(participant), TRUE)
  d <- change(data.frame(participant, audit = draw(c("none", "yearly")), owner = draw(c("city", "firm", "state")),
                         errors = draw(c("few", "many", "most", "some")), group = c("old", "young")[1 + participant %% 2]))
  utility <- (d$audit == "yearly") * rnorm(length(tasks), 1, 1.5)[participant] +
    1.2 * (d$errors == "few") * (d$group == "young") + rlogis(nrow(d))
  first <- utility[c(TRUE, FALSE)] > utility[c(FALSE, TRUE)]
  transform(d, rating = as.integer(rbind(first, !first)))
}

main_effects <- function(d, factors) {
  d[factors] <- lapply(d[factors], factor)
  means <- do.call(rbind, lapply(factors, function(name) {
    found <- svyby(~rating, reformulate(name), clustered(d), svymean)
    data.frame(factor = name, level = found[[name]], estimate = found$rating, se = SE(found), row.names = NULL)
  }))
  design <- clustered(d[complete.cases(d[factors]), ])
  model <- svyglm(reformulate(factors, "rating"), design)
  pairs <- do.call(rbind, lapply(factors, function(name) {
    found <- svyby(~rating, reformulate(name), design, svymean, covmat = TRUE)
    t(combn(nrow(found), 2, function(two) {
      gap <- svycontrast(found, replace(numeric(nrow(found)), two, c(1, -1)))
      c(coef(gap), SE(gap))
    }))
  }))
  list(means = means, effects = data.frame(estimate = unname(coef(model))[-1], se = unname(SE(model))[-1]),
       terms = do.call(rbind, lapply(factors, wald, model = model)),
       pairs = data.frame(estimate = pairs[, 1], se = pairs[, 2]))
}

subgroups <- function(d, factors) {
  design <- clustered(d)
  differences <- do.call(rbind, lapply(factors, function(name) {
    model <- svyglm(as.formula(sprintf("rating ~ 0 + %s + %s:group", name, name)), design)
    rows <- grep(":", names(coef(model)))
    data.frame(estimate = unname(coef(model))[rows], se = unname(SE(model))[rows])
  }))
  terms <- lapply(factors, function(name) {
    wald(svyglm(as.formula(sprintf("rating ~ %s * group", name)), design), paste0(name, ":group"))
  })
  # One copy of the rows for each factor gives the covariance of all their marginal means.
  stacked <- do.call(rbind, lapply(factors, function(name) {
    data.frame(d[c("participant", "rating")], cell = paste(name, d[[name]]), young = 1 * (d$group == "young"), name)
  }))
  model <- svyglm(rating ~ 0 + cell + cell:young, clustered(stacked))
  rows <- grep(":", names(coef(model)))
  owner <- sub(" .*", "", names(coef(model))[rows])
  contrasts <- (diag(length(rows)) - diag(length(rows))[match(owner, owner), ])[duplicated(owner), ]
  gaps <- contrasts %*% coef(model)[rows]
  chisq <- c(t(gaps) %*% solve(contrasts %*% vcov(model)[rows, rows] %*% t(contrasts), gaps))
  list(differences = differences, subgroup_terms = rbind(do.call(rbind, terms), data.frame(chisq, df = nrow(contrasts))))
}

three <- c("audit", "owner", "errors")
studies <- list(
  unequal_tasks = conjoint(sample(1:7, 60, TRUE)),
  restricted = conjoint(rep(3, 50), function(d) within(d, errors[owner == "city" & errors == "most"] <- "few")),
  rare_level = conjoint(rep(3, 40), function(d) within(d, owner[seq(5, 240, 32)] <- "union")),
  few_people = conjoint(rep(12, 7)),
  blanks = within(conjoint(rep(4, 40)), {owner[sample(320, 30)] <- NA; audit[participant == 3] <- NA}),
  within_groups = conjoint(rep(6, 40), function(d) within(d, group <- rep(c("old", "young"), each = 6, times = 40)))
)
for (name in names(studies)) {
  d <- studies[[name]]
  save_case(name, d, c(main_effects(d, three), if (name %in% c("unequal_tasks", "within_groups")) subgroups(d, three)))
}
shared <- read.csv("../cases/measures/conjoint.csv")
save_case("conjoint", NULL, main_effects(transform(shared, participant = id, rating = answer), names(shared)[1:6]))

# A row for each choice among named options. `times` has each person's number of choices.
choices <- function(times, options, conditions, within = FALSE) {
  participant <- rep(seq_along(times), times)
  condition <- conditions[1 + (if (within) seq_along(participant) else participant) %% length(conditions)]
  taste <- matrix(rnorm(length(times) * length(options)), length(times))[participant, ]
  taste[, 1] <- taste[, 1] + 0.3 + 0.7 * (condition == conditions[1])
  data.frame(participant, condition, choice = options[max.col(taste + rnorm(length(taste)))])
}
once <- function(d, across) {
  even <- function(counts) if (length(counts) == 2) binom.test(counts)$p.value else chisq.test(counts)$p.value
  counts <- table(d$choice)
  list(even = even(counts), across = across(table(d$condition, d$choice))$p.value, first_pair = even(counts[1:2]),
       interval = c(prop.test(counts[1], nrow(d), correct = FALSE)$conf.int))
}
several <- function(d) {
  d$choice <- factor(d$choice)
  even <- function(d) { # Rao and Scott's correction, from the eigenvalues of the design effects.
    shares <- svymean(~choice, clustered(d))
    effects <- eigen(vcov(shares) * nrow(d) * nlevels(d$choice))$values
    df <- sum(effects)^2 / sum(effects^2)
    pf(unname(chisq.test(table(d$choice))$statistic) / sum(effects), df, df * degf(clustered(d)), lower.tail = FALSE)
  }
  two <- clustered(transform(d[d$choice %in% c("A", "B"), ], lead = (choice == "A") - 0.5))
  list(even = even(d), across = unname(svychisq(~condition + choice, clustered(d))$p.value),
       first_pair = unname(svyttest(lead ~ 0, two)$statistic), first_pair_df = degf(two))
}
d <- choices(rep(1, 25), c("A", "B"), c("plain", "told"))
save_case("once_two_by_two", d, once(d, fisher.test))
d <- choices(rep(1, 150), c("A", "B", "C"), c("plain", "shown", "told"))
save_case("once_large", d, once(d, chisq.test))
d <- choices(rep(1, 24), c("A", "B", "C"), c("plain", "shown", "told"))
save_case("once_sparse", d, once(d, fisher.test))
d <- choices(sample(1:6, 45, TRUE), c("A", "B", "C"), c("plain", "shown", "told"))
save_case("several_between", d, several(d))
d <- choices(rep(4, 30), c("A", "B", "C", "D"), c("plain", "told"), within = TRUE)
save_case("several_within", d, several(d))
