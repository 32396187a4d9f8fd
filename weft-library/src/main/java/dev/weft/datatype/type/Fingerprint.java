package dev.weft.datatype.type;

/// A polynomial hash of a sequence of basic elements, modulo the prime 2⁶¹ − 1.
///
/// It depends on the sequence alone, not on how constructors grouped it.
///
/// @param scale the polynomial's base, raised to the length of the sequence
record Fingerprint(long value, long scale) {
  private static final long PRIME = (1L << 61) - 1;
  private static final long BASE = 0x0B5A_D4EC_EDA1_CE2BL;
  private static final Fingerprint NOTHING = new Fingerprint(0, 1);

  /// Of the whole elements in the first `bytes` bytes of `signature`, repeated as need be.
  static Fingerprint of(Signature signature, long bytes) {
    Fingerprint periods = NOTHING;
    if (bytes >= signature.period) {
      periods = ofPeriod(signature).times(bytes / signature.period);
    }
    return periods.then(ofParts(signature, bytes % signature.period));
  }

  // Remembered, because a signature may hold the same part along very many paths.
  private static Fingerprint ofPeriod(Signature signature) {
    Fingerprint known = signature.periodFingerprint;
    if (known == null) {
      known =
          signature.parts.length == 0
              ? new Fingerprint(signature.kind, BASE)
              : ofParts(signature, signature.period);
      signature.periodFingerprint = known;
    }
    return known;
  }

  private static Fingerprint ofParts(Signature signature, long bytes) {
    Fingerprint result = NOTHING;
    long left = bytes;
    for (int i = 0; i < signature.parts.length && left > 0; i++) {
      long taken = Math.min(left, signature.parts[i].bytes());
      result = result.then(of(signature.parts[i], taken));
      left -= taken;
    }
    return result;
  }

  private Fingerprint then(Fingerprint next) {
    return new Fingerprint(
        (multiply(value, next.scale) + next.value) % PRIME, multiply(scale, next.scale));
  }

  private Fingerprint times(long count) {
    Fingerprint result = NOTHING;
    Fingerprint doubled = this;
    for (long left = count; left > 0; left >>= 1) {
      if ((left & 1) == 1) {
        result = result.then(doubled);
      }
      doubled = doubled.then(doubled);
    }
    return result;
  }

  private static long multiply(long a, long b) {
    long low = a * b;
    return ((low & PRIME) + ((low >>> 61) | (Math.multiplyHigh(a, b) << 3))) % PRIME;
  }
}
