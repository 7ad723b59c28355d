"""Heat resources that compute TripleO's data inside heat-engine."""
