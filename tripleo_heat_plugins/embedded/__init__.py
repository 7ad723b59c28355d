"""A real heat-engine in a child process, with no cloud around it."""
