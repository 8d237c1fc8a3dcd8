"""A terminal as a channel, for one person, who is its operator."""
