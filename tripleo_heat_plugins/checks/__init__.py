"""Find, with no engine, what would make a deploy fail."""
