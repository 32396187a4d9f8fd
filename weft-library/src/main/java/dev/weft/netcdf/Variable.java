package dev.weft.netcdf;

import dev.weft.datatype.Buf;
import dev.weft.netcdf.select.Shape;
import dev.weft.netcdf.store.Dataset;
import dev.weft.netcdf.store.Slot;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// A variable of an open [NcFile]. The handle stays valid when the file is redefined.
///
/// A transfer moves the elements of a [Selection] to or from a [Buf] that holds just as many, of
/// one basic type and in any layout, and converts between that type and the variable's. If values
/// are out of range, it moves the rest and throws [NcRangeException]. Any other bad argument throws
/// before anything has moved. Any number of threads may read at once.
public final class Variable {
  private final NcFile file;
  private Slot slot;
  private @Nullable Shape geometry;
  private boolean removed;

  Variable(NcFile file, Slot slot) {
    this.file = file;
    this.slot = slot;
  }

  /// Returns its definition in the file's schema.
  public NcVariable definition() {
    return slot().variable();
  }

  /// Returns its name.
  public String name() {
    return definition().name();
  }

  /// Returns the type of its elements.
  public NcType type() {
    return definition().type();
  }

  /// Returns its dimensions, slowest first.
  public List<NcDimension> dimensions() {
    return definition().dimensions();
  }

  /// Returns its attributes, in definition order.
  public List<NcAttribute> attributes() {
    return definition().attributes();
  }

  /// Returns the attribute called `name`, if there is one.
  public Optional<NcAttribute> attribute(String name) {
    return definition().attribute(name);
  }

  /// Returns the length of each dimension; for the unlimited one, the file's record count.
  public long[] shape() {
    long records = file.recordCount();
    return dimensions().stream()
        .mapToLong(each -> each.unlimited() ? records : each.length())
        .toArray();
  }

  /// Returns how many elements it has, in all records.
  public long elementCount() {
    return geometry().elementsPerRecord() * (definition().isRecord() ? file.recordCount() : 1);
  }

  /// Returns the byte of the file at which its data starts.
  public long offset() {
    return slot().begin();
  }

  /// Writes this rank's elements, adding records as needed. Collective; where ranks overlap, the
  /// highest wins.
  public void writeAll(Selection selection, Buf from) throws IOException {
    dataset().transferAll("writeAll", true, () -> Access.pieces(this, true, selection, from));
  }

  /// Reads this rank's elements. Collective.
  public void readAll(Selection selection, Buf into) throws IOException {
    dataset().transferAll("readAll", false, () -> Access.pieces(this, false, selection, into));
  }

  /// Writes without the other ranks. If there are any, [NcFile#beginIndependentAll] comes first.
  public void write(Selection selection, Buf from) throws IOException {
    dataset().transfer("write", true, Access.pieces(this, true, selection, from));
  }

  /// Reads without the other ranks.
  public void read(Selection selection, Buf into) throws IOException {
    dataset().transfer("read", false, Access.pieces(this, false, selection, into));
  }

  /// Reads all elements into a new array, without the other ranks.
  public byte[] readBytes() throws IOException {
    return readBytes(Selection.all());
  }

  /// Reads the selected elements into a new array, without the other ranks.
  public byte[] readBytes(Selection selection) throws IOException {
    return readNew(selection, byte[]::new, Buf::of);
  }

  /// Reads all elements into a new array, without the other ranks.
  public short[] readShorts() throws IOException {
    return readShorts(Selection.all());
  }

  /// Reads the selected elements into a new array, without the other ranks.
  public short[] readShorts(Selection selection) throws IOException {
    return readNew(selection, short[]::new, Buf::of);
  }

  /// Reads all elements into a new array, without the other ranks.
  public int[] readInts() throws IOException {
    return readInts(Selection.all());
  }

  /// Reads the selected elements into a new array, without the other ranks.
  public int[] readInts(Selection selection) throws IOException {
    return readNew(selection, int[]::new, Buf::of);
  }

  /// Reads all elements into a new array, without the other ranks.
  public long[] readLongs() throws IOException {
    return readLongs(Selection.all());
  }

  /// Reads the selected elements into a new array, without the other ranks.
  public long[] readLongs(Selection selection) throws IOException {
    return readNew(selection, long[]::new, Buf::of);
  }

  /// Reads all elements into a new array, without the other ranks.
  public float[] readFloats() throws IOException {
    return readFloats(Selection.all());
  }

  /// Reads the selected elements into a new array, without the other ranks.
  public float[] readFloats(Selection selection) throws IOException {
    return readNew(selection, float[]::new, Buf::of);
  }

  /// Reads all elements into a new array, without the other ranks.
  public double[] readDoubles() throws IOException {
    return readDoubles(Selection.all());
  }

  /// Reads the selected elements into a new array, without the other ranks.
  public double[] readDoubles(Selection selection) throws IOException {
    return readNew(selection, double[]::new, Buf::of);
  }

  /// Reads all elements as [#readUnpacked(Selection)] does.
  public double[] readUnpacked() throws IOException {
    return readUnpacked(Selection.all());
  }

  /// Reads the values that the selected elements stand for by the CF conventions.
  ///
  /// Those that equal the fill value or `missing_value`, or lie outside `valid_range`, `valid_min`
  /// or `valid_max`, become NaN. The rest have `_Unsigned`, `scale_factor` and `add_offset`
  /// applied. Files differ in the units of floating-point bounds on packed integers, so those
  /// exclude only what lies outside them both packed and unpacked.
  public double[] readUnpacked(Selection selection) throws IOException {
    double[] values = readDoubles(selection);
    new CfUnpacking(definition()).apply(values);
    return values;
  }

  /// Returns the declaration as in CDL, such as `float t(time, x)`.
  @Override
  public String toString() {
    return slot.variable().toString();
  }

  NcFile file() {
    return file;
  }

  Dataset dataset() {
    return file.openDataset();
  }

  Slot slot() {
    if (removed) {
      throw new IllegalStateException("variable '" + slot.variable().name() + "' was removed");
    }
    return slot;
  }

  Shape geometry() {
    Shape known = geometry;
    if (known == null) {
      known = new Shape(definition(), file.recordSize());
      geometry = known;
    }
    return known;
  }

  /// Follows the variable into a new schema, in which it has no slot if it was removed.
  void moveTo(@Nullable Slot next) {
    removed = next == null;
    slot = next == null ? slot : next;
    geometry = null;
  }

  private <A> A readNew(Selection selection, IntFunction<A> allocate, Function<A, Buf> wrap)
      throws IOException {
    // Another thread may refresh the file meanwhile, and the array must still fit.
    long records = file.recordCount();
    A array = allocate.apply(Access.arrayLength(this, selection, records));
    dataset()
        .transfer("read", false, Access.pieces(this, false, selection, wrap.apply(array), records));
    return array;
  }
}
