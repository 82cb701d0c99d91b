"""The starter cells, and their two homes: Pyodide in the page, and a Jupyter notebook."""
