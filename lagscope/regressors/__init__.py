"""Regressors: what the user chose, the design matrices that follow, and their effects."""
