"""Small windows that open over a screen."""
