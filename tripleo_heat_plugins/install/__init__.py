"""Put the plugin where a Heat finds it, and check that it does."""
