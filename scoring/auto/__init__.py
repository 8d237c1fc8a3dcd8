"""The default recipe: BERT and bags of words, by a Gaussian process blended with boosted trees."""
