"""The teaching kit. It is generated from the notebooks and the guide, so nothing is kept twice."""
