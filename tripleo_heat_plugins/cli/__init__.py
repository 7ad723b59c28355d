"""The tripleo-heat-plugins command."""
