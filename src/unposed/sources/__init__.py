"""Readers of datasets and label files."""
