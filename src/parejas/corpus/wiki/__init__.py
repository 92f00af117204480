"""Wikitext, as the Spanish Wikipedia writes it."""
