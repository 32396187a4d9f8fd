package dev.weft.netcdf.log;

import dev.weft.io.transfer.Wire;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/// Where one entry of a log lies, and what its head says. After the head come a description, the
/// data, and a checksum of those two.
///
/// @param call the number of a collective write, from 1
public record Entry(
    Kind kind, long call, Path segment, long offset, int descriptionBytes, long dataBytes) {
  /// What an entry records.
  public enum Kind {
    /// One rank's part of a call.
    WRITE('W'),
    /// Some pieces of a call that are not to be written after all.
    CANCEL('X'),
    /// On rank 0: all calls up to this one are in the file.
    CHECKPOINT('C');

    final byte code;

    Kind(char code) {
      this.code = (byte) code;
    }
  }

  static final int SEGMENT_HEAD_BYTES = 12;
  static final int HEAD_BYTES = 25;
  static final int CHECKSUM_BYTES = Integer.BYTES;

  static ByteBuffer segmentHead() {
    byte[] magic = "WEFT LOG".getBytes(StandardCharsets.US_ASCII);
    return ByteBuffer.allocate(SEGMENT_HEAD_BYTES).put(magic).putInt(LogSet.VERSION).flip();
  }

  /// The head has its own checksum, so that a damaged length cannot pass for a torn end.
  ByteBuffer head() {
    ByteBuffer head = ByteBuffer.allocate(HEAD_BYTES);
    head.put(kind.code).putLong(call).putInt(descriptionBytes).putLong(dataBytes);
    var checksum = new CRC32C();
    checksum.update(head.duplicate().flip());
    return head.putInt((int) checksum.getValue()).flip();
  }

  long dataOffset() {
    return offset + HEAD_BYTES + descriptionBytes;
  }

  long end() {
    return dataOffset() + dataBytes + CHECKSUM_BYTES;
  }

  /// The description of a cancellation or a checkpoint.
  static Wire describe(long... numbers) {
    var wire = new Wire();
    wire.putLongs(numbers, numbers.length);
    return wire;
  }
}
