# Prints the median seconds of a conjoint analysis, and the sums of its standard errors.
# The argument is a file with the columns participant, rating and the attributes. Reading is not timed.
suppressMessages(library(survey))
d <- read.csv(commandArgs(trailingOnly = TRUE)[1], stringsAsFactors = TRUE)
attributes <- setdiff(names(d), c("participant", "rating"))
for (name in attributes) d[[name]] <- factor(d[[name]], sort(levels(d[[name]]), method = "radix"))
seconds <- numeric(3)
for (run in 1:3) seconds[run] <- system.time({
  design <- svydesign(ids = ~participant, weights = ~1, data = d)
  means <- lapply(attributes, function(name) svyby(~rating, reformulate(name), design, svymean))
  model <- svyglm(reformulate(attributes, "rating"), design)
  for (name in attributes) regTermTest(model, name)
})[["elapsed"]]
cat(median(seconds), format(c(sum(unlist(lapply(means, SE))), sum(SE(model)[-1])), digits = 12))
