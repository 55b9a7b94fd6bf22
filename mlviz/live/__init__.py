"""Links, events and replies: what the app, a live export and a notebook share."""
