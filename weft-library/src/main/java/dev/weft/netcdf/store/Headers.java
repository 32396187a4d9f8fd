package dev.weft.netcdf.store;

import dev.weft.io.transfer.Agreement;
import dev.weft.io.transfer.Ballot;
import dev.weft.io.transfer.Disk;
import dev.weft.io.transfer.Io;
import dev.weft.io.transfer.Wire;
import dev.weft.io.tuning.Hint;
import dev.weft.netcdf.NcFormatException;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Schema;
import dev.weft.netcdf.format.Alignment;
import dev.weft.netcdf.format.Header;
import dev.weft.netcdf.format.HeaderReader;
import dev.weft.netcdf.format.SchemaDifference;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// How all ranks come to hold the same header.
final class Headers {
  /// A header, and the length of the file that it was read from.
  record Stored(@Nullable Header header, long fileLength) {}

  private static final Stored NOTHING = new Stored(null, 0);

  /// Threads share rank 0's header; processes parse a copy of it.
  private static final Ballot<Stored> FROM_RANK_ZERO =
      new Ballot<>() {
        @Override
        public Stored merge(Stored lower, Stored higher) {
          return lower;
        }

        @Override
        public void write(Stored stored, Wire out) {
          Header header = stored.header;
          out.room(Long.BYTES).putLong(stored.fileLength);
          out.putBytes(header == null ? new byte[0] : header.encode(header.recordCount()));
        }

        @Override
        public Stored read(ByteBuffer in) {
          long length = in.getLong();
          byte[] encoded = Wire.getBytes(in);
          try {
            return encoded.length == 0
                ? NOTHING
                : new Stored(HeaderReader.read(encoded, length), length);
          } catch (IOException e) {
            throw new UncheckedIOException("rank 0 sent a header that it could not have read", e);
          }
        }
      };

  private Headers() {}

  static Stored read(Disk disk) throws IOException {
    try {
      long length = disk.size();
      return new Stored(HeaderReader.read(disk::read, length), length);
    } catch (NcFormatException e) {
      throw e.in(disk.path());
    }
  }

  /// Collective. Only rank 0 reads.
  static Stored readAll(Agreement agreement, Disk disk) throws IOException {
    return agreement.agree("open", () -> NOTHING, FROM_RANK_ZERO, _ -> read(disk));
  }

  /// Collective. Returns the header that `mine` lays out, unless that differs between the ranks.
  static Header agreeOn(Agreement agreement, String operation, Io.Source<Header> mine)
      throws IOException {
    if (agreement.crew().size() == 1) {
      return mine.get();
    }
    List<Header> laid = new ArrayList<>(1);
    byte[] rankZeros =
        agreement.broadcast(operation, () -> laid.add(mine.get()), () -> describe(laid.getFirst()));
    Header header = laid.getFirst();
    agreement.together(
        operation,
        () -> {
          if (agreement.crew().rank() > 0 && !Arrays.equals(rankZeros, describe(header))) {
            throw new IllegalArgumentException(
                "all ranks must give the same schema, but against rank 0's, "
                    + difference(header, ByteBuffer.wrap(rankZeros)));
          }
        });
    return header;
  }

  static Alignment alignment(Map<String, String> hints) {
    long stripe = Hint.STRIPING_UNIT.number(hints, Alignment.AUTOMATIC);
    return new Alignment(
        Hint.WEFT_HEADER_ROOM.number(hints, Alignment.DEFAULT.headerRoom()),
        Hint.NC_VAR_ALIGN_SIZE.positive(hints, Hint.NC_HEADER_ALIGN_SIZE.positive(hints, stripe)),
        Hint.WEFT_FIXED_ROOM.number(hints, Alignment.DEFAULT.fixedRoom()),
        Hint.NC_RECORD_ALIGN_SIZE.number(hints, Alignment.AUTOMATIC));
  }

  /// The header's bytes and each variable's fill setting, which files do not store.
  private static byte[] describe(Header header) {
    var wire = new Wire();
    wire.putBytes(header.encode(0));
    for (NcVariable variable : header.schema().variables()) {
      wire.room(1).put((byte) (variable.filled() ? 1 : 0));
    }
    return Arrays.copyOf(wire.array(), wire.length());
  }

  private static String difference(Header mine, ByteBuffer described) throws IOException {
    Header other = HeaderReader.read(Wire.getBytes(described), Long.MAX_VALUE);
    Schema.Builder theirs = other.schema().toBuilder();
    for (NcVariable variable : other.schema().variables()) {
      if (described.get() == 0) {
        theirs.noFill(variable.name());
      }
    }
    String found = SchemaDifference.describe(mine.schema(), theirs.build());
    if (found.isEmpty() && mine.format() != other.format()) {
      return "the format is " + mine.format() + " against " + other.format();
    }
    return found.isEmpty() ? "other variables are kept" : found;
  }
}
