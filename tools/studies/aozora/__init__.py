"""Chapter 15's study: vectors trained on Aozora Bunko, and trained again on changed text."""
