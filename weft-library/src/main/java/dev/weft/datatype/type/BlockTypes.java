package dev.weft.datatype.type;

import static dev.weft.datatype.type.MappedType.mapOf;

import dev.weft.datatype.Datatype;
import dev.weft.datatype.layout.Checked;
import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.layout.LayoutBuilder;
import java.util.ArrayList;
import java.util.List;

/// The constructors that place blocks of items. A `unit` is the bytes per step of displacement.
public final class BlockTypes {
  private BlockTypes() {}

  public static Datatype contiguous(long count, Datatype type) {
    return new MappedType(mapOf(type).repeat(count), "contiguous", count, type);
  }

  public static Datatype vector(
      String name, long count, long blockLength, long stride, long unit, Datatype type) {
    TypeMap block = mapOf(type).repeat(Checked.notNegative("block length", blockLength));
    TypeMap map = block.repeat(count, Checked.multiply(stride, unit));
    return new MappedType(map, name, count, blockLength, stride, type);
  }

  public static Datatype indexed(
      String name, long[] lengths, long[] displacements, long unit, Datatype type) {
    requireSameLength(name, "lengths", lengths.length, "displacements", displacements.length);
    var blocks = new Blocks(mapOf(type), lengths.length);
    for (int i = 0; i < lengths.length; i++) {
      blocks.add(lengths[i], displacements[i], unit);
    }
    return new MappedType(blocks.build(), name, lengths, displacements, type);
  }

  public static Datatype indexedBlock(
      String name, long blockLength, long[] displacements, long unit, Datatype type) {
    Checked.notNegative("block length", blockLength);
    var blocks = new Blocks(mapOf(type), displacements.length);
    for (long displacement : displacements) {
      blocks.add(blockLength, displacement, unit);
    }
    return new MappedType(blocks.build(), name, blockLength, displacements, type);
  }

  public static Datatype struct(long[] lengths, long[] displacements, Datatype[] types) {
    requireSameLength("struct", "lengths", lengths.length, "displacements", displacements.length);
    requireSameLength("struct", "lengths", lengths.length, "types", types.length);
    var members = new ArrayList<TypeMap>(types.length);
    for (int i = 0; i < types.length; i++) {
      long length = Checked.notNegative("block length", lengths[i]);
      members.add(mapOf(types[i]).repeat(length).shift(displacements[i]));
    }
    return new MappedType(join(members), "struct", lengths, displacements, types);
  }

  /// The members one after the other, each where it already lies.
  static TypeMap join(List<TypeMap> members) {
    var layout = new LayoutBuilder(0);
    var signatures = new ArrayList<Signature>();
    BasicType basic = members.isEmpty() ? null : members.getFirst().basic();
    int alignment = 1;
    boolean marked = false;
    long lower = Long.MAX_VALUE;
    long upper = Long.MIN_VALUE;
    for (TypeMap member : members) {
      if (member.layout().size() > 0) {
        basic = signatures.isEmpty() || basic == member.basic() ? member.basic() : null;
        layout.add(member.layout());
        signatures.add(member.signature());
        alignment = Math.max(alignment, member.alignment());
      }
      if (member.marked()) {
        marked = true;
        lower = Math.min(lower, member.lowerBound());
        upper = Math.max(upper, member.upperBound());
      }
    }
    var map = TypeMap.unmarked(layout.build(), Signature.concat(signatures), basic, alignment);
    return marked ? map.resized(lower, Checked.subtract(upper, lower)) : map;
  }

  static void requireSameLength(
      String name, String first, int firstLength, String second, int secondLength) {
    if (firstLength != secondLength) {
      throw new IllegalArgumentException(
          "%s: %s has %d entries, but %s has %d"
              .formatted(name, first, firstLength, second, secondLength));
    }
  }

  /// Blocks of one type. Unlike [#join], it makes no object per block of a gapless type.
  private static final class Blocks {
    private final TypeMap item;
    private final boolean gapless;
    private final LayoutBuilder layout;
    private long items;
    private long least = Long.MAX_VALUE;
    private long most = Long.MIN_VALUE;

    Blocks(TypeMap item, int expected) {
      this.item = item;
      gapless = item.layout().contiguous() && item.layout().size() == item.extent();
      layout = new LayoutBuilder(gapless ? expected : 0);
    }

    void add(long length, long displacement, long unit) {
      if (Checked.notNegative("block length", length) == 0) {
        return;
      }
      long first = Checked.multiply(displacement, unit);
      long last = Checked.add(first, Checked.multiply(length - 1, item.extent()));
      least = Math.min(least, Math.min(first, last));
      most = Math.max(most, Math.max(first, last));
      items = Checked.add(items, length);
      Layout one = item.layout();
      if (gapless) {
        layout.add(Checked.add(first, one.low()), Checked.multiply(length, one.size()));
      } else {
        layout.add(one.repeat(length, item.extent()).shift(first));
      }
    }

    TypeMap build() {
      return items == 0
          ? item.repeat(0)
          : item.moved(layout.build(), item.signature().repeat(items), least, most);
    }
  }
}
