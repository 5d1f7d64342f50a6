# Prints the seconds and the log-likelihood of one whole analysis. Reading and loading are not timed.
suppressMessages({library(ordinal); library(emmeans); library(multcomp)})
d <- read.csv(commandArgs(trailingOnly = TRUE)[1], stringsAsFactors = TRUE)
d$participant <- factor(d$participant)
d$rating <- ordered(d$rating)
seconds <- system.time({
  full <- clmm(rating ~ scenario * advantage + (1 | participant), data = d)
  clmm(rating ~ scenario + advantage + (1 | participant), data = d, Hess = FALSE)
  clmm(rating ~ scenario + (1 | participant), data = d, Hess = FALSE)
  clmm(rating ~ advantage + (1 | participant), data = d, Hess = FALSE)
  grid <- emmeans(full, ~ scenario * advantage)
  summary(pairs(grid))
  suppressMessages(cld(grid))
})[["elapsed"]]
cat(seconds, format(full$logLik, digits = 12))
