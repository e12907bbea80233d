"""Toyer 2016: supervised pose from pairs of frames, by classifying subposes into biposelets."""
