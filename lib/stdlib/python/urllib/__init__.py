"""Working with URLs. Only `urllib.parse` is here."""
