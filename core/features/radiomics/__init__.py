"""The features of PyRadiomics, by its definitions and under its names."""
