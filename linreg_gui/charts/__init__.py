"""The numbers behind the plots: level sets, framing, densities and sweeps."""
