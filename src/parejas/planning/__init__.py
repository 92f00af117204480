"""`parejas mine --dry-run`: what a run would need and find, from a sample of its input."""
