"""The built-in plugins. Each package loads its libraries only when its stage runs."""
