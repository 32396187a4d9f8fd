package dev.weft.cli.dump;

import dev.weft.cli.support.Kinds;
import dev.weft.netcdf.NcAttribute;
import dev.weft.netcdf.NcDimension;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Prints everything that comes before the data section.
final class HeaderPrinter {
  /// With a colon straight after it, one of these names would open a section.
  private static final Set<String> SECTIONS =
      Set.of("data", "variables", "dimensions", "types", "group");

  /// The library versions that wrote a netCDF-4 file; converters sometimes copy it.
  private static final String HIDDEN = "_NCProperties";

  private static final int DRAIN_BYTES = 1 << 16;

  /// Where the text of a comment below an attribute starts, with tabs of eight columns.
  private static final long COMMENT_COLUMN = 21;

  private final Style style;
  private final OutputStream sink;
  private final Text out = new Text();

  HeaderPrinter(Style style, OutputStream sink) {
    this.style = style;
    this.sink = sink;
  }

  void print(NcFile file, String datasetName, boolean showFormat) throws IOException {
    Schema schema = file.schema();
    Escapes.name(out.add("netcdf "), datasetName).add(" {\n");
    out.add(schema.dimensions().isEmpty() ? "" : "dimensions:\n");
    for (NcDimension dimension : schema.dimensions()) {
      dimension(dimension, file.recordCount());
    }
    out.add(schema.variables().isEmpty() ? "" : "variables:\n");
    for (NcVariable variable : schema.variables()) {
      variable(variable);
    }
    out.add(schema.attributes().isEmpty() && !showFormat ? "" : "\n// global attributes:\n");
    for (NcAttribute attribute : schema.attributes()) {
      if (!attribute.name().equals(HIDDEN)) {
        attribute("", attribute, Optional.empty());
      }
    }
    if (showFormat) {
      provenance(schema);
      attribute("", NcAttribute.of("_Format", Kinds.name(file.format())), Optional.empty());
    }
    out.drainTo(sink);
  }

  /// What a converter has copied from a netCDF-4 file. `ncdump -s` prints it in a way of its own.
  private void provenance(Schema schema) {
    schema
        .attribute(HIDDEN)
        .flatMap(Values::text)
        .ifPresent(text -> out.add("\t\t:" + HIDDEN + " = \"" + text + "\" ;\n"));
    firstNumber(schema, "_SuperblockVersion")
        .ifPresent(version -> out.add("\t\t:_SuperblockVersion = " + version + " ;\n"));
    firstNumber(schema, "_IsNetcdf4")
        .ifPresent(flag -> out.add("\t\t:_IsNetcdf4 = " + (flag == 0 ? 0 : 1) + " ;\n"));
  }

  private static Optional<Long> firstNumber(Schema schema, String name) {
    return schema
        .attribute(name)
        .filter(attribute -> attribute.type() == NcType.INT && attribute.length() == 1)
        .map(attribute -> attribute.longs()[0]);
  }

  private void dimension(NcDimension dimension, long records) {
    Escapes.name(out.add('\t'), dimension.name());
    if (dimension.unlimited()) {
      out.add(" = UNLIMITED ; // (").add(Long.toString(records)).add(" currently)\n");
    } else {
      out.add(" = ").add(Long.toString(dimension.length())).add(" ;\n");
    }
  }

  private void variable(NcVariable variable) throws IOException {
    out.add('\t').add(variable.type().cdlName()).add(' ');
    Escapes.name(out, variable.name());
    List<NcDimension> dimensions = variable.dimensions();
    for (int i = 0; i < dimensions.size(); i++) {
      Escapes.name(out.add(i == 0 ? "(" : ", "), dimensions.get(i).name());
    }
    out.add(dimensions.isEmpty() ? " ;\n" : ") ;\n");

    Optional<TimeAxis> axis =
        style.times() == Style.Times.NUMBERS ? Optional.empty() : TimeAxis.of(variable);
    for (NcAttribute attribute : variable.attributes()) {
      attribute(variable.name(), attribute, axis);
    }
    drainIfLong();
  }

  private void attribute(String owner, NcAttribute attribute, Optional<TimeAxis> axis)
      throws IOException {
    Escapes.name(out.add("\t\t"), owner).add(SECTIONS.contains(owner) ? " :" : ":");
    Escapes.name(out, attribute.name()).add(" = ");
    if (attribute.type() == NcType.CHAR || attribute.length() == 0) {
      string(attribute.bytes());
    } else {
      numbers(attribute);
      if (axis.isPresent()) {
        dates(attribute, axis.get());
      }
    }
    out.add('\n');
  }

  private void string(byte[] bytes) throws IOException {
    Escapes.IN_ATTRIBUTES.write(out.add('"'), bytes, 0, bytes.length);
    out.add("\" ;");
    drainIfLong();
  }

  private void numbers(NcAttribute attribute) throws IOException {
    ValueFormat format = ValueFormat.typed(attribute.type(), style.precision());
    long[] values = Values.wide(attribute);
    for (int i = 0; i < attribute.length(); i++) {
      out.add(format, values[i]);
      out.add(i < attribute.length() - 1 ? ", " : " ;");
      drainIfLong();
    }
  }

  /// Repeats the values as dates in a comment: one or two on the same line, and more below it.
  private void dates(NcAttribute attribute, TimeAxis axis) throws IOException {
    ValueFormat format = new TimeFormat(axis, attribute.type(), style.times().separator());
    long[] values = Values.wide(attribute);
    Text date = new Text();
    long column = 0;
    for (int i = 0; i < attribute.length(); i++) {
      date.setLength(0);
      date.add(format, values[i]);
      date.add(i < attribute.length() - 1 ? "," : "");
      column += 1L + date.length();
      if (attribute.length() > 2 && (i == 0 || column > style.lineLength())) {
        out.add("\n\t\t  // ");
        column = COMMENT_COLUMN + date.length();
      } else {
        out.add(i == 0 ? " // " : " ");
      }
      out.add(date, 0, date.length());
      drainIfLong();
    }
  }

  private void drainIfLong() throws IOException {
    if (out.length() > DRAIN_BYTES) {
      out.drainTo(sink);
    }
  }
}
