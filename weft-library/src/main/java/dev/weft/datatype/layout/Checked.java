package dev.weft.datatype.layout;

/// Arithmetic on sizes and offsets that refuses to overflow, and says which numbers did.
public final class Checked {
  private Checked() {}

  public static long add(long a, long b) {
    long sum = a + b;
    if (((a ^ sum) & (b ^ sum)) < 0) {
      throw overflow(a, "+", b);
    }
    return sum;
  }

  public static long subtract(long a, long b) {
    long difference = a - b;
    if (((a ^ b) & (a ^ difference)) < 0) {
      throw overflow(a, "-", b);
    }
    return difference;
  }

  public static long multiply(long a, long b) {
    long product = a * b;
    if (Math.multiplyHigh(a, b) != product >> 63) {
      throw overflow(a, "*", b);
    }
    return product;
  }

  public static long notNegative(String name, long value) {
    if (value < 0) {
      throw new IllegalArgumentException("%s is %d, but must be 0 or more".formatted(name, value));
    }
    return value;
  }

  private static IllegalArgumentException overflow(long a, String operator, long b) {
    return new IllegalArgumentException(
        "a size or offset of %d %s %d does not fit in 64 bits".formatted(a, operator, b));
  }
}
