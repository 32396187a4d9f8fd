package dev.weft.netcdf.format;

import dev.weft.netcdf.NcAttribute;
import dev.weft.netcdf.NcDimension;
import dev.weft.netcdf.NcFault;
import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcFormatException;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Parses a header.
///
/// It accepts what netCDF-C and PnetCDF accept: padding that is not zero, any tag on an empty list,
/// a wrong `vsize`, names against the rules, gaps, trailing bytes and a file that ends before its
/// data. It refuses what leaves the place or the meaning of any data in doubt.
public final class HeaderReader {
  /// A header is surveyed once it proves longer than this.
  private static final int SMALL_HEADER = 1 << 20;

  private final HeaderInput in;
  private final NcFormat format;
  private final Schema.Builder schema = Schema.builder().verbatim();
  private final List<String> dimensionNames = new ArrayList<>();
  private final List<StoredPlace> places = new ArrayList<>();
  private final @Nullable Consumer<NcFault> faults;
  private boolean surveyed;

  private HeaderReader(ByteSource source, long available, @Nullable Consumer<NcFault> faults)
      throws IOException {
    this.format = Magic.identify(source, available);
    this.in = new HeaderInput(source, available, format);
    this.faults = faults;
  }

  /// Reads the header of a file of `fileLength` bytes.
  ///
  /// @throws NcFormatException if the file is not classic netCDF, is damaged or is past [Limits]
  public static Header read(ByteSource source, long fileLength) throws IOException {
    return new HeaderReader(source, fileLength, null).header(fileLength);
  }

  /// Reads a header that is all in `encoded`, from a file of `fileLength` bytes.
  public static Header read(byte[] encoded, long fileLength) throws IOException {
    ByteSource source =
        (offset, into) -> {
          int length = into.remaining();
          into.put(encoded, (int) offset, length);
          return length;
        };
    return new HeaderReader(source, encoded.length, null).header(fileLength);
  }

  /// As [#read(ByteSource, long)], and tells `faults` of everything that it lets pass.
  public static Header check(ByteSource source, long fileLength, Consumer<NcFault> faults)
      throws IOException {
    return new HeaderReader(source, fileLength, faults).header(fileLength);
  }

  private Header header(long fileLength) throws IOException {
    long storedRecords = in.word();
    for (int n = list(Grammar.DIMENSIONS, "dimensions"); n > 0; n--) {
      dimension();
    }
    for (NcAttribute attribute : attributes()) {
      schema.globalAttribute(attribute);
    }
    for (int n = list(Grammar.VARIABLES, "variables"); n > 0; n--) {
      variable();
    }
    var layout = new StoredLayout(schema.build(), format, in.position(), places);
    Header header = layout.header(storedRecords, fileLength);
    if (faults != null) {
      layout.report(header, fileLength, faults);
    }
    return header;
  }

  private void dimension() throws IOException {
    long start = in.position();
    String name = name("dimension");
    long length = in.word();
    try {
      schema.dimension(new NcDimension(name, length, length == 0));
    } catch (IllegalArgumentException e) {
      throw refusal(e, start);
    }
    dimensionNames.add(name);
  }

  private void variable() throws IOException {
    long start = in.position();
    String name = name("variable");
    var shape = new String[in.dimensionsOfVariable()];
    for (int i = 0; i < shape.length; i++) {
      long at = in.position();
      long id = in.word();
      if (id < 0 || id >= dimensionNames.size()) {
        throw new NcFormatException(
            "variable '%s' uses dimension id %d, but the file has %d dimensions"
                .formatted(name, id, dimensionNames.size()),
            at);
      }
      shape[i] = dimensionNames.get((int) id);
    }
    List<NcAttribute> attributes = attributes();
    try {
      schema.variable(name, in.type(), shape);
    } catch (IllegalArgumentException e) {
      throw refusal(e, start);
    }
    for (NcAttribute attribute : attributes) {
      schema.attribute(name, attribute);
    }
    places.add(new StoredPlace(start, in.position(), in.word(), in.offset()));
  }

  static NcFormatException refusal(IllegalArgumentException brokenRule, long offset) {
    return new NcFormatException(String.valueOf(brokenRule.getMessage()), offset);
  }

  private List<NcAttribute> attributes() throws IOException {
    var attributes = new ArrayList<NcAttribute>();
    var names = new HashSet<String>();
    for (int n = list(Grammar.ATTRIBUTES, "attributes"); n > 0; n--) {
      long start = in.position();
      String name = name("attribute");
      NcType type = in.type();
      byte[] value = bytes(in.valueBytes(type));
      padding("the value of attribute", name);
      if (names.add(Names.normalize(name))) {
        attributes.add(NcAttribute.ofBytes(name, type, value));
      } else {
        // netCDF-C finds attributes by name, so it too shows only the first.
        fault(NcFault.Kind.ERROR, start, 0, "attribute '" + name + "' is defined twice");
      }
    }
    return attributes;
  }

  private int list(int expectedTag, String items) throws IOException {
    long start = in.position();
    long tag = in.tag();
    int length = in.listLength(tag, expectedTag, items);
    if (tag != 0 && tag != expectedTag) {
      fault(NcFault.Kind.ERROR, start, 4, "the empty list of " + items + " has tag " + tag);
    }
    return length;
  }

  private String name(String kind) throws IOException {
    int length = in.nameLength();
    long start = in.position();
    String name = Names.decode(bytes(length));
    if (faults != null) {
      String fault = Names.fault(name);
      if (fault != null) {
        fault(NcFault.Kind.ERROR, start, length, kind + " name '" + name + "' " + fault);
      } else if (Names.encode(name).length < length) {
        fault(NcFault.Kind.WARNING, start, length, kind + " name '" + name + "' ends with a NUL");
      } else if (!name.equals(Names.normalize(name))) {
        fault(
            NcFault.Kind.WARNING, start, length, kind + " name '" + name + "' is not in form NFC");
      }
    }
    padding("the name", name);
    return name;
  }

  private byte[] bytes(int length) throws IOException {
    if (!surveyed && in.position() + length > SMALL_HEADER) {
      surveyed = true;
      HeaderSurvey.walk(in.fromStart());
    }
    return in.bytes(length);
  }

  private void padding(String after, String name) throws IOException {
    long start = in.position();
    if (!in.padding()) {
      String problem = "the padding after " + after + " '" + name + "' is not zero";
      fault(NcFault.Kind.PADDING, start, in.position() - start, problem);
    }
  }

  private void fault(NcFault.Kind kind, long offset, long length, String problem) {
    if (faults != null) {
      faults.accept(new NcFault(kind, offset, length, problem));
    }
  }
}
