"""The screening method, the paper's method and its baselines, behind one interface."""
