"""SIDH and SIKE are broken: anyone can compute a private key from its public key.

Protect nothing with them. `sidh` and `sike` are here as a benchmark, and as a check against known answers.
"""
