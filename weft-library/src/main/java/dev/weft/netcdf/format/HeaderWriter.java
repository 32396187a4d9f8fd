package dev.weft.netcdf.format;

import dev.weft.netcdf.NcAttribute;
import dev.weft.netcdf.NcDimension;
import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Schema;
import java.util.List;

/// Encodes a header, and says beforehand how long it will be.
final class HeaderWriter {
  private final byte[] bytes;
  private final int width;
  private int position;

  private HeaderWriter(long size, NcFormat format) {
    bytes = new byte[(int) size];
    width = Grammar.countWidth(format);
  }

  static long size(Schema schema, NcFormat format) {
    long width = Grammar.countWidth(format);
    long list = 4 + width;
    long size = 4 + width + list + attributesSize(schema.attributes(), width) + list;
    for (NcDimension dimension : schema.dimensions()) {
      size += nameSize(dimension.name(), width) + width;
    }
    for (NcVariable variable : schema.variables()) {
      size += nameSize(variable.name(), width) + width * (1 + variable.dimensions().size());
      size +=
          attributesSize(variable.attributes(), width) + 4 + width + Grammar.offsetWidth(format);
    }
    return size;
  }

  private static long attributesSize(List<NcAttribute> attributes, long width) {
    long size = 4 + width;
    for (NcAttribute attribute : attributes) {
      size += nameSize(attribute.name(), width) + 4 + width;
      size += Sizes.padded(attribute.length() * attribute.type().size());
    }
    return size;
  }

  private static long nameSize(String name, long width) {
    return width + Sizes.padded(Names.encode(name).length);
  }

  static byte[] encodeRecordCount(long records, NcFormat format) {
    var out = new HeaderWriter(Grammar.countWidth(format), format);
    out.count(records);
    return out.bytes;
  }

  static byte[] encode(Header header, long records) {
    Schema schema = header.schema();
    NcFormat format = header.format();
    var out = new HeaderWriter(header.size(), format);
    out.number(Grammar.MAGIC | format.version(), 4);
    out.count(records);
    out.list(Grammar.DIMENSIONS, schema.dimensions().size());
    for (NcDimension dimension : schema.dimensions()) {
      out.name(dimension.name());
      out.count(dimension.length());
    }
    out.attributes(schema.attributes());
    List<NcVariable> variables = schema.variables();
    out.list(Grammar.VARIABLES, variables.size());
    for (int i = 0; i < variables.size(); i++) {
      out.definition(variables.get(i), schema);
      out.count(Grammar.storedSize(header.dataBytes(i), format));
      out.number(header.begin(i), Grammar.offsetWidth(format));
    }
    return out.bytes;
  }

  private void definition(NcVariable variable, Schema schema) {
    name(variable.name());
    count(variable.dimensions().size());
    for (NcDimension dimension : variable.dimensions()) {
      count(schema.dimensionIndex(dimension.name()));
    }
    attributes(variable.attributes());
    type(variable.type());
  }

  private void attributes(List<NcAttribute> attributes) {
    list(Grammar.ATTRIBUTES, attributes.size());
    for (NcAttribute attribute : attributes) {
      name(attribute.name());
      type(attribute.type());
      count(attribute.length());
      padded(attribute.bytes());
    }
  }

  private void list(int tag, int count) {
    number(count == 0 ? 0 : tag, 4);
    count(count);
  }

  private void type(NcType type) {
    number(Grammar.TYPES.indexOf(type) + 1, 4);
  }

  private void name(String name) {
    byte[] stored = Names.encode(name);
    count(stored.length);
    padded(stored);
  }

  private void padded(byte[] content) {
    System.arraycopy(content, 0, bytes, position, content.length);
    position += (int) Sizes.padded(content.length);
  }

  private void count(long value) {
    number(value, width);
  }

  private void number(long value, int size) {
    position += size;
    for (int at = position - 1; value != 0 && at >= position - size; at--) {
      bytes[at] = (byte) value;
      value >>>= Byte.SIZE;
    }
  }
}
