"""What fetches from the web: corpora by URL, Wikipedia dumps, and news from feeds."""
