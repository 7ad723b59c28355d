"""In-process evaluation of nested stacks, on Heat's own classes."""
