"""How alike two sentences are: the encoder, the sketch and the scorer."""
