package dev.weft.netcdf.format;

/// Where to leave spare room in a file, so that later definitions need not move its data.
///
/// @param headerRoom the least number of spare bytes after the header (PnetCDF's `h_minfree`)
/// @param dataAlignment data starts at a multiple of this, or [#AUTOMATIC] (`v_align`)
/// @param fixedRoom the least number of spare bytes after the fixed variables (`v_minfree`)
/// @param recordAlignment records start at a multiple of this, or [#AUTOMATIC] (`r_align`)
public record Alignment(long headerRoom, long dataAlignment, long fixedRoom, long recordAlignment) {
  /// An alignment of one memory page where the data is large enough to dwarf the gap.
  public static final long AUTOMATIC = 0;

  /// Room for a few dozen more attributes or variables, and automatic alignment.
  public static final Alignment DEFAULT = new Alignment(1024, AUTOMATIC, 0, AUTOMATIC);

  /// No gaps at all, as netCDF-C lays files out.
  public static final Alignment PACKED = new Alignment(0, 4, 0, 4);

  private static final long PAGE = 4096;
  private static final long LARGE = 64 * PAGE;

  /// Checks that no number is negative.
  public Alignment {
    if ((headerRoom | dataAlignment | fixedRoom | recordAlignment) < 0) {
      throw new IllegalArgumentException(
          "header room %d, data alignment %d, fixed room %d, record alignment %d: none may be negative"
              .formatted(headerRoom, dataAlignment, fixedRoom, recordAlignment));
    }
  }

  long dataStart(long headerSize, Sizes sizes) {
    long automatic = Math.max(sizes.fixedSize(), sizes.recordSize()) >= LARGE ? PAGE : 512;
    return roundUp(Math.addExact(headerSize, headerRoom), dataAlignment, automatic);
  }

  long recordStart(long fixedEnd, Sizes sizes) {
    long automatic = sizes.recordSize() >= LARGE ? PAGE : 4;
    return roundUp(Math.addExact(fixedEnd, fixedRoom), recordAlignment, automatic);
  }

  private static long roundUp(long offset, long alignment, long automatic) {
    long unit = Sizes.padded(alignment == AUTOMATIC ? automatic : alignment);
    return Math.multiplyExact(Math.ceilDiv(offset, unit), unit);
  }
}
