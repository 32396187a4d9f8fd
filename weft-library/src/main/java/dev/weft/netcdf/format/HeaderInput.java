package dev.weft.netcdf.format;

import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcFormatException;
import dev.weft.netcdf.NcType;
import java.io.IOException;
import java.nio.ByteBuffer;

/// Reads a header's fields in order, a chunk of the file at a time.
///
/// Every count is checked against what is left of the file before anyone allocates for it.
final class HeaderInput {
  private static final int FIRST_CHUNK = 8 << 10;
  private static final int LARGEST_CHUNK = 256 << 10;

  private final ByteSource source;
  private final long fileLength;
  private final NcFormat format;
  private final int width;
  private byte[] chunk = new byte[0];
  private long chunkStart;
  private long chunkEnd;
  private long position = Header.RECORD_COUNT_OFFSET;

  /// Starts after the magic number.
  HeaderInput(ByteSource source, long fileLength, NcFormat format) {
    this.source = source;
    this.fileLength = fileLength;
    this.format = format;
    this.width = Grammar.countWidth(format);
  }

  /// Returns a second reader of the same header, at its start.
  HeaderInput fromStart() {
    return new HeaderInput(source, fileLength, format);
  }

  long position() {
    return position;
  }

  /// Reads a count, length or id without judging it.
  long word() throws IOException {
    return number(width);
  }

  long offset() throws IOException {
    return number(Grammar.offsetWidth(format));
  }

  long tag() throws IOException {
    return number(4);
  }

  NcType type() throws IOException {
    long code = number(4);
    NcType type =
        code < 1 || code > Grammar.TYPES.size() ? null : Grammar.TYPES.get((int) code - 1);
    if (type == null || !format.supports(type)) {
      throw new NcFormatException(code + " is not a type of " + format, position - 4);
    }
    return type;
  }

  /// Reads the length of a list that began with `tag`. An empty list may have any tag.
  int listLength(long tag, int expectedTag, String items) throws IOException {
    long start = position - 4;
    long count = word();
    if (count != 0 && tag != expectedTag) {
      throw new NcFormatException(
          "the list of %s has tag %d, not %d".formatted(items, tag, expectedTag), start);
    }
    return fitting(count, 2 * width, items);
  }

  int nameLength() throws IOException {
    return fitting(word(), 1, "bytes in a name");
  }

  /// Reads the length of an attribute, and returns it in bytes.
  int valueBytes(NcType type) throws IOException {
    return fitting(word(), type.size(), "elements in an attribute") * type.size();
  }

  int dimensionsOfVariable() throws IOException {
    long count = word();
    if (count < 0 || count > Limits.DIMENSIONS_PER_VARIABLE) {
      throw new NcFormatException(
          "a variable has %s dimensions; the limit is %d"
              .formatted(Long.toUnsignedString(count), Limits.DIMENSIONS_PER_VARIABLE),
          position - width);
    }
    return (int) count;
  }

  private int fitting(long count, int leastBytesEach, String items) throws NcFormatException {
    boolean inFile = count >= 0 && count <= (fileLength - position) / leastBytesEach;
    if (inFile && count <= (Limits.HEADER_BYTES - position) / leastBytesEach) {
      return (int) count;
    }
    String room =
        inFile
            ? "Weft's limit of " + Limits.HEADER_BYTES + " bytes for a header"
            : "a file of " + fileLength + " bytes";
    throw new NcFormatException(
        "the header announces %s %s, more than fit in %s"
            .formatted(Long.toUnsignedString(count), items, room),
        position - width);
  }

  byte[] bytes(int length) throws IOException {
    var bytes = new byte[length];
    for (int done = 0; done < length; ) {
      if (position >= chunkEnd) {
        load(1);
      }
      int part = (int) Math.min(length - done, chunkEnd - position);
      System.arraycopy(chunk, (int) (position - chunkStart), bytes, done, part);
      done += part;
      position += part;
    }
    return bytes;
  }

  /// Passes the padding before the next field, and returns whether it was all zeros.
  boolean padding() throws IOException {
    return number((int) (-position & 3)) == 0;
  }

  /// Passes `length` bytes and their padding.
  void skip(long length) {
    position += Sizes.padded(length);
  }

  private long number(int size) throws IOException {
    if (position + size > chunkEnd) {
      load(size);
    }
    long value = 0;
    int start = (int) (position - chunkStart);
    for (int at = start; at < start + size; at++) {
      value = value << Byte.SIZE | (chunk[at] & 0xFF);
    }
    position += size;
    return value;
  }

  private void load(int needed) throws IOException {
    if (position + needed > Limits.HEADER_BYTES) {
      throw new NcFormatException(
          "the header is longer than Weft's limit of " + Limits.HEADER_BYTES + " bytes", position);
    }
    if (chunk.length < LARGEST_CHUNK) {
      chunk = new byte[Math.clamp(4L * chunk.length, FIRST_CHUNK, LARGEST_CHUNK)];
    }
    long left = Math.min(fileLength, Limits.HEADER_BYTES) - position;
    chunkStart = position;
    chunkEnd = position + fill(source, position, chunk, Math.clamp(left, 0, chunk.length));
    if (position + needed > chunkEnd) {
      throw new NcFormatException(
          "the file ends in the middle of its header", Math.min(chunkEnd, fileLength));
    }
  }

  /// Reads `length` bytes, or as many as there are, and returns how many.
  static int fill(ByteSource source, long offset, byte[] into, int length) throws IOException {
    int done = 0;
    while (done < length) {
      int read = source.read(offset + done, ByteBuffer.wrap(into, done, length - done));
      if (read <= 0) {
        break;
      }
      done += read;
    }
    return done;
  }
}
