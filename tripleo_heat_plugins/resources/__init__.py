"""Heat resource classes: schema and lifecycle."""
