"""The lab's own English words: a sentence encoder's whole words, each encoded alone."""

from pathlib import Path

VECTORS = Path(__file__).with_name("minilm.vec.xz")
LICENCE = Path(__file__).with_name("LICENSE.txt")
