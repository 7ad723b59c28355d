"""TripleO releases and the site files that create one with no cloud."""
