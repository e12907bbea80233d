"""Decoding, encoding, crops, the frame store and frame pairs."""
