"""The scripts that make the weights in `src/parejas/similarity/weights`."""
