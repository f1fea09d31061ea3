"""Fields of up to 16 bits, a byte to a lane, multiplied by look-ups within registers."""
