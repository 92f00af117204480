"""Files of pairs, scores and gold, and the metrics that compare them."""
