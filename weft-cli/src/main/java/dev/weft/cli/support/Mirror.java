package dev.weft.cli.support;

import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Two files that lay out the same variables alike, whatever their headers and formats.
///
/// Their data is then two stretches of bytes, the fixed variables and the records, which can be
/// copied or compared with no decoding and at a cost that does not depend on the variables.
public final class Mirror {
  /// The bytes at `inA` of the first file, which mean the same as those at `inB` of the second.
  public record Stretch(long inA, long inB, long bytes) {
    private long chunks(long size) {
      return Math.ceilDiv(inB + bytes, size) - inB / size;
    }
  }

  private final List<Stretch> sections;

  private Mirror(List<Stretch> sections) {
    this.sections = sections;
  }

  /// The way that the data of `a` and `b` correspond, if it is as simple as that.
  public static Optional<Mirror> of(NcFile a, NcFile b) {
    if (a.variables().size() != b.variables().size()
        || a.recordCount() != b.recordCount()
        || a.recordSize() != b.recordSize()) {
      return Optional.empty();
    }
    var sections = new ArrayList<Stretch>();
    boolean alike = addSection(a, b, false, sections) && addSection(a, b, true, sections);
    return alike ? Optional.of(new Mirror(sections)) : Optional.empty();
  }

  /// Returns false unless the section's variables are the same, and all have moved equally far.
  private static boolean addSection(NcFile a, NcFile b, boolean records, List<Stretch> sections) {
    long low = Long.MAX_VALUE;
    long high = 0;
    long shift = 0;
    for (int i = 0; i < a.variables().size(); i++) {
      Variable x = a.variables().get(i);
      Variable y = b.variables().get(i);
      if (x.definition().isRecord() != records) {
        continue;
      }
      if (!sameDeclaration(x, y) || (high > 0 && y.offset() - x.offset() != shift)) {
        return false;
      }
      shift = y.offset() - x.offset();
      low = Math.min(low, x.offset());
      high = Math.max(high, x.offset() + Sizes.ofData(x.definition()));
    }
    long count = records ? a.recordCount() : 1;
    if (high > 0 && count > 0) {
      sections.add(new Stretch(low, low + shift, high - low + (count - 1) * a.recordSize()));
    }
    return true;
  }

  private static boolean sameDeclaration(Variable x, Variable y) {
    return x.name().equals(y.name())
        && x.type() == y.type()
        && x.dimensions().equals(y.dimensions());
  }

  /// The bytes of data, with the padding in between.
  public long bytes() {
    return sections.stream().mapToLong(Stretch::bytes).sum();
  }

  /// How many chunks of at most `size` bytes the data is cut into.
  public long chunks(long size) {
    return sections.stream().mapToLong(section -> section.chunks(size)).sum();
  }

  /// One of those chunks. They ascend, and are cut where the second file's offsets are multiples of
  /// `size`, so that its writers share no page or stripe.
  public Stretch chunk(long index, long size) {
    for (Stretch section : sections) {
      if (index < section.chunks(size)) {
        long cut = (section.inB() / size + index) * size - section.inB();
        long skip = Math.max(0, cut);
        long bytes = Math.min(cut + size, section.bytes()) - skip;
        return new Stretch(section.inA() + skip, section.inB() + skip, bytes);
      }
      index -= section.chunks(size);
    }
    throw new IndexOutOfBoundsException("the data has no such chunk");
  }
}
