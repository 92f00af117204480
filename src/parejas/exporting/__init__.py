"""`parejas export`: a finished run in other forms."""
