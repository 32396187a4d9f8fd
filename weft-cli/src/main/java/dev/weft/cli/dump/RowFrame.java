package dev.weft.cli.dump;

import dev.weft.netcdf.Variable;

/// What stands around a variable's values: its name, the ends of rows, and comments with indices. A
/// row is one run of the last dimension. Elements are counted from 0 through all rows.
final class RowFrame {
  private final Style style;
  private final Text name;
  private final int nameBytes;
  private final long[] shape;
  private final long[] strides;
  private final long elements;
  private final long rowLength;

  RowFrame(Variable variable, Style style) {
    this.style = style;
    name = Escapes.name(new Text(), variable.name());
    nameBytes = Escapes.storedBytes(variable.name()).length;
    shape = variable.shape().length == 0 ? new long[] {1} : variable.shape();
    strides = new long[shape.length];
    long stride = 1;
    for (int d = shape.length - 1; d >= 0; d--) {
      strides[d] = stride;
      stride *= shape[d];
    }
    elements = stride;
    rowLength = shape[shape.length - 1];
  }

  long rowLength() {
    return rowLength;
  }

  /// The most bytes that comments add to one value.
  int commentBytes() {
    return style.rowComments() || style.valueComments() ? name.length() + 20 * shape.length : 0;
  }

  /// Writes what precedes the row that starts at `element`, and returns the column after it.
  int open(Text out, long element) {
    if (element == 0) {
      addName(out.add("\n ")).add(shape.length == 1 ? " = " : " =\n  ");
    }
    if (shape.length == 1) {
      return nameBytes + 4;
    }
    if (!style.rowComments()) {
      return 2;
    }
    rowComment(out, element);
    return 4;
  }

  /// Writes what follows the row whose last value is `element`.
  void close(Text out, long element) {
    boolean last = element == elements - 1;
    if (style.valueComments()) {
      valueComment(out.add(last ? ';' : ','), element);
    } else if (last) {
      out.add(" ;\n");
    } else {
      out.add(',', '\n').add(' ', ' ');
    }
  }

  /// Writes the indices of `element` as a comment, and starts the next line.
  void valueComment(Text out, long element) {
    addName(out.add("  // ")).add('(');
    addIndices(out, element, shape.length);
    out.add(")\n    ");
  }

  private void rowComment(Text out, long element) {
    addName(out.add("// ")).add('(');
    if (style.fortranIndices()) {
      out.add(rowLength == 1 ? "1," : "1-" + rowLength + " ,");
      addIndices(out, element, shape.length - 1);
    } else {
      addIndices(out, element, shape.length - 1);
      out.add(rowLength == 1 ? ",0" : ", 0-" + (rowLength - 1));
    }
    out.add(")\n    ");
  }

  /// Writes the indices of `element` in the first `count` dimensions.
  private void addIndices(Text out, long element, int count) {
    for (int i = 0; i < count; i++) {
      int d = style.fortranIndices() ? count - 1 - i : i;
      if (i > 0) {
        out.add(',');
      }
      out.add(
          Numerals::unsigned, element / strides[d] % shape[d] + (style.fortranIndices() ? 1 : 0));
    }
  }

  private Text addName(Text out) {
    return out.add(name, 0, name.length());
  }
}
