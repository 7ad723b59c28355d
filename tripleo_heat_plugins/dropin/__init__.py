"""The drop-in: subclasses and patches that act only on stacks that opt in."""
