"""A stand-in for the part of IPython that console programs in notebooks use."""
