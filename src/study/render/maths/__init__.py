"""TeX formulas as terminal text, on one line or in two dimensions."""
