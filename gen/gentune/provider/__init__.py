"""Builds, tests and times the OpenSSL provider, whose C is in runtime/provider/."""
