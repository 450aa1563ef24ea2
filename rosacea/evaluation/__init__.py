"""How well a model does, how sure that figure is, and what the model really responds to."""
