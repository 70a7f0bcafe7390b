"""Results to take away: tables, and scripts for statsmodels and R."""
