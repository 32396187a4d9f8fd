package dev.weft.io.plan;

/// File offsets in ascending order, and for each the index that it had. Equal ones keep their
/// order.
///
/// A radix sort: the JDK has none that carries indices along without boxing them.
public final class Order {
  private static final int WIDEST_DIGIT = 11;

  private final long[] offsets;
  private final int[] indices;

  private Order(long[] offsets, int[] indices) {
    this.offsets = offsets;
    this.indices = indices;
  }

  /// The offsets must not be negative. It takes over the array.
  static Order of(long[] offsets) {
    int count = offsets.length;
    int[] indices = new int[count];
    long varying = 0;
    boolean ascending = true;
    for (int i = 0; i < count; i++) {
      indices[i] = i;
      varying |= offsets[i] ^ offsets[0];
      ascending &= i == 0 || offsets[i - 1] <= offsets[i];
    }
    var order = new Order(offsets, indices);
    if (ascending) {
      return order;
    }
    var spare = new Order(new long[count], new int[count]);
    int digit = Math.clamp(Integer.SIZE - Integer.numberOfLeadingZeros(count), 4, WIDEST_DIGIT);
    int bits = Long.SIZE - Long.numberOfLeadingZeros(varying);
    for (int shift = Long.numberOfTrailingZeros(varying); shift < bits; shift += digit) {
      Order sorted = order.sortInto(spare, shift, (1 << digit) - 1);
      spare = order;
      order = sorted;
    }
    return order;
  }

  public int count() {
    return indices.length;
  }

  public long offset(int place) {
    return offsets[place];
  }

  public int index(int place) {
    return indices[place];
  }

  private Order sortInto(Order sorted, int shift, int mask) {
    int[] starts = new int[mask + 2];
    for (int i = 0; i < indices.length; i++) {
      starts[((int) (offsets[i] >>> shift) & mask) + 1]++;
    }
    for (int digit = 0; digit <= mask; digit++) {
      starts[digit + 1] += starts[digit];
    }
    for (int i = 0; i < indices.length; i++) {
      int place = starts[(int) (offsets[i] >>> shift) & mask]++;
      sorted.offsets[place] = offsets[i];
      sorted.indices[place] = indices[i];
    }
    return sorted;
  }
}
