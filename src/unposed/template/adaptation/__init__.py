"""Adapting a starter to the user's own frames, with no labels."""
