"""The Bayes-optimal policy, by dynamic programming over sets of answers (Maeda and Suzuki 2015)."""
