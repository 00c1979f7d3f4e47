"""How far to trust a verdict: ceilings, the panel's action, ratings and flags. None alters p."""
