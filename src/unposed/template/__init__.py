"""Pose from a body template, with no labels."""
