package dev.weft.comm;

/// One part of a range that is split evenly: the `count` indices from `start` on.
public record Share(long start, long count) {
  /// Part number `part` of `parts`. The first `length % parts` parts are one longer than the rest.
  public static Share of(long length, int parts, int part) {
    if (length < 0 || part < 0 || part >= parts) {
      throw new IllegalArgumentException(
          "a length of %d has no part %d of %d".formatted(length, part, parts));
    }
    long least = length / parts;
    long longer = length % parts;
    return new Share(part * least + Math.min(part, longer), part < longer ? least + 1 : least);
  }

  /// One past the last index.
  public long end() {
    return start + count;
  }
}
