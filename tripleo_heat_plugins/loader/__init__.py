"""The directory that Heat scans; it also works as a plugin_dirs entry."""
