"""The bundled site plugins."""
