"""The tabs at the right of Read."""
