"""Heat resources that compute TripleO's data inside heat-engine."""

__version__ = "0.1.0"
