"""Times every feature through every interface: `make benchmark`."""
