"""Painted figures: pictures of a template whose joints are known exactly."""
