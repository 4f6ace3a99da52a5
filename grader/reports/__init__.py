"""Results become terminal text, pages, gradebooks and CI formats."""
