"""Yoo and Russakovsky 2023: Gaussian parts, moved so that a frame can be redrawn from them."""
