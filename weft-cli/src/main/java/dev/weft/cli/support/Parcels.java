package dev.weft.cli.support;

import dev.weft.datatype.Buf;
import dev.weft.netcdf.Batch;
import dev.weft.netcdf.NcDimension;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Selection;
import dev.weft.netcdf.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/// Cuts variables into parcels that fit one buffer, and deals those to the ranks in turn.
///
/// Parcels follow the order of the file. Large variables are split, and small variables and records
/// share a parcel, so the number of I/O calls depends only on the number of bytes.
public final class Parcels {
  /// Buffers must be aligned to this, and each piece starts at a multiple of it.
  public static final int ALIGNMENT = Long.BYTES;

  /// An array to be cut.
  ///
  /// @param variable its type, and whether it is stored in records
  /// @param spans its indices along each dimension
  public record Item(NcVariable variable, List<Span> spans) {
    /// All of a variable, with so many records if it has any.
    public static Item whole(NcVariable variable, long records) {
      var spans = new ArrayList<Span>();
      for (NcDimension dimension : variable.dimensions()) {
        spans.add(Span.all(dimension.unlimited() ? records : dimension.length()));
      }
      return new Item(variable, spans);
    }

    /// The bytes in one index of dimension `dimension - 1`; for 0, in the whole array.
    long bytesFrom(int dimension) {
      long bytes = variable.type().size();
      for (int d = dimension; d < spans.size(); d++) {
        bytes = Math.multiplyExact(bytes, spans.get(d).count());
      }
      return bytes;
    }
  }

  /// A box of consecutive elements of one item, and its place in the buffer.
  public static final class Piece {
    private final int index;
    private final Item item;
    private final long[] start;
    private final long[] count;
    private final long offset;
    private final long bytes;

    private Piece(int index, Item item, long[] start, long[] count, long offset, long bytes) {
      this.index = index;
      this.item = item;
      this.start = start;
      this.count = count;
      this.offset = offset;
      this.bytes = bytes;
    }

    /// The position of its item in the list that was dealt.
    public int item() {
      return index;
    }

    /// Its variable, or the one of the same name.
    public Variable variableIn(NcFile file) {
      return file.variable(item.variable().name());
    }

    /// The row-major index, within the item, of its first element.
    public long firstElement() {
      long flat = 0;
      for (int d = 0; d < start.length; d++) {
        flat = flat * item.spans().get(d).count() + start[d];
      }
      return flat;
    }

    /// The offset in `file` that follows its last byte, if the item is a whole variable.
    public long endIn(NcFile file) {
      long last = firstElement() * item.variable().type().size() + bytes - 1;
      long each = Sizes.ofData(item.variable());
      return variableIn(file).offset() + last / each * file.recordSize() + last % each + 1;
    }

    /// Where it lies in a variable that holds just the item.
    public Selection withinItem() {
      return start.length == 0 ? Selection.all() : Selection.at(start).count(count);
    }

    /// Where it lies in the variable that the item's spans refer to.
    public Selection withinSource() {
      var first = new long[start.length];
      var stride = new long[start.length];
      for (int d = 0; d < start.length; d++) {
        first[d] = item.spans().get(d).index(start[d]);
        stride[d] = count[d] == 1 ? 1 : item.spans().get(d).stride();
      }
      return start.length == 0 ? Selection.all() : Selection.at(first).count(count).stride(stride);
    }

    /// Its part of `buffer`.
    public MemorySegment slice(MemorySegment buffer) {
      return buffer.asSlice(offset, bytes);
    }

    /// Its part of `buffer`, as elements of the variable's own type.
    public Buf in(MemorySegment buffer) {
      var type = item.variable().type();
      return Buf.of(buffer, offset, bytes / type.size(), type.datatype());
    }
  }

  /// What a rank does with each of its parcels.
  @FunctionalInterface
  public interface Handler {
    /// Gets the parcels in the order of the file. The last may be empty.
    void handle(List<Piece> parcel) throws IOException;
  }

  private final List<Item> items;
  private final long totalBytes;
  private final long capacity;

  /// Plans parcels of at most `bufferBytes`, or of one element if that is more.
  public Parcels(List<Item> items, long bufferBytes) {
    this.items = items;
    totalBytes = items.stream().mapToLong(item -> item.bytesFrom(0)).sum();
    long everything = totalBytes + (long) ALIGNMENT * items.size();
    capacity = Math.max(ALIGNMENT, Math.min(bufferBytes, everything) & -ALIGNMENT);
  }

  /// The size of the buffer that the pieces refer to.
  public long bufferBytes() {
    return capacity;
  }

  /// Hands this rank its parcels, and shows the job's progress under `label`.
  public void deal(String label, int rank, int ranks, Handler handler) throws IOException {
    try (Progress progress = Progress.of(label, totalBytes, rank == 0)) {
      new Dealer(rank, ranks, handler, progress).dealAll();
    }
  }

  /// Reads a parcel into its places in `buffer`. Not collective.
  public static void read(NcFile file, List<Piece> parcel, MemorySegment buffer)
      throws IOException {
    Batch reads = file.batch();
    for (Piece piece : parcel) {
      reads.read(piece.variableIn(file), piece.withinSource(), piece.in(buffer));
    }
    reads.flush();
  }

  /// Reads the element that lies last, so that a file that was cut short fails before the work
  /// starts, and on all ranks alike.
  public static void requireLastElement(NcFile file, List<Item> items) throws IOException {
    Item last = null;
    for (Item item : items) {
      boolean later = last == null || item.variable().isRecord() || !last.variable().isRecord();
      last = later && item.bytesFrom(0) > 0 ? item : last;
    }
    if (last != null && mayBeCut(file, last.variable())) {
      long[] end = last.spans().stream().mapToLong(span -> span.index(span.count() - 1)).toArray();
      Buf element =
          Buf.of(MemorySegment.ofArray(new long[1]), 1, last.variable().type().datatype());
      file.variable(last.variable().name()).read(Selection.at(end), element);
    }
  }

  private static boolean mayBeCut(NcFile file, NcVariable variable) throws IOException {
    long earlier = variable.isRecord() ? (file.recordCount() - 1) * file.recordSize() : 0;
    long end = file.variable(variable.name()).offset() + earlier + Sizes.ofData(variable);
    return Files.size(file.path()) < end;
  }

  private static long aligned(long bytes) {
    return (bytes + ALIGNMENT - 1) & -ALIGNMENT;
  }

  /// Every rank cuts all parcels alike, and keeps only its own.
  private final class Dealer {
    private final int rank;
    private final int ranks;
    private final Handler handler;
    private final Progress progress;
    private List<Piece> mine = new ArrayList<>();
    private int turn;
    private long used;
    private long bytesInRound;

    Dealer(int rank, int ranks, Handler handler, Progress progress) {
      this.rank = rank;
      this.ranks = ranks;
      this.handler = handler;
      this.progress = progress;
    }

    void dealAll() throws IOException {
      var inRecords = new ArrayList<Integer>();
      for (int i = 0; i < items.size(); i++) {
        Item item = items.get(i);
        if (item.variable().isRecord()) {
          inRecords.add(i);
        } else if (item.spans().isEmpty()) {
          add(i, new long[0], 0, 1);
        } else {
          cut(i, new long[item.spans().size()], 0, item.spans().getFirst().count());
        }
      }
      if (!inRecords.isEmpty()) {
        dealRecords(inRecords);
      }
      if (bytesInRound > 0) {
        finishRound();
      }
    }

    /// Takes as many whole records at a time as fit a parcel, and at least one.
    private void dealRecords(List<Integer> indices) throws IOException {
      long records = items.get(indices.getFirst()).spans().getFirst().count();
      long recordBytes = indices.stream().mapToLong(i -> items.get(i).bytesFrom(1)).sum();
      long step = Math.max(1, (capacity - (long) ALIGNMENT * indices.size()) / recordBytes);
      for (long record = 0; record < records; record += step) {
        if (used > 0 && step * recordBytes > capacity - used) {
          finishParcel();
        }
        for (int i : indices) {
          var start = new long[items.get(i).spans().size()];
          start[0] = record;
          cut(i, start, 0, Math.min(records, record + step));
        }
      }
    }

    /// Cuts from `start[dimension]` up to `end`, with all later dimensions whole.
    private void cut(int index, long[] start, int dimension, long end) throws IOException {
      Item item = items.get(index);
      long rowBytes = item.bytesFrom(dimension + 1);
      long rows = Math.max(1, capacity / rowBytes);
      for (; start[dimension] < end; start[dimension] += rows) {
        if (rowBytes > capacity) {
          cut(index, start, dimension + 1, item.spans().get(dimension + 1).count());
        } else {
          add(index, start, dimension, Math.min(rows, end - start[dimension]));
        }
      }
      start[dimension] = 0;
    }

    private void add(int index, long[] start, int dimension, long rows) throws IOException {
      Item item = items.get(index);
      long bytes = rows * item.bytesFrom(Math.min(dimension + 1, start.length));
      if (bytes > capacity - used) {
        finishParcel();
      }
      if (turn == rank) {
        var count = new long[start.length];
        for (int d = 0; d < count.length; d++) {
          count[d] = d < dimension ? 1 : d == dimension ? rows : item.spans().get(d).count();
        }
        mine.add(new Piece(index, item, start.clone(), count, used, bytes));
      }
      used += aligned(bytes);
      bytesInRound += bytes;
    }

    private void finishParcel() throws IOException {
      used = 0;
      if (++turn == ranks) {
        finishRound();
      }
    }

    private void finishRound() throws IOException {
      handler.handle(mine);
      progress.advance(bytesInRound);
      mine = new ArrayList<>();
      turn = 0;
      bytesInRound = 0;
    }
  }
}
