"""From a TOML recipe to features and a learner."""
