"""Create one stack on stock Heat and with the drop-in, and compare the two."""
