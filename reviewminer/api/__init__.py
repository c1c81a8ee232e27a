"""The use cases, one module each. The package root exports them."""
