package dev.weft.io;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.datatype.Datatype;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;

/// A random program of file calls. Every rank draws the same numbers, plays all ranks' parts on a
/// byte array, one byte at a time, and checks its own part against that.
public final class RawProgram {
  private static final byte UNTOUCHED = 0x55;

  private enum Form {
    AT,
    AT_ALL,
    OWN,
    OWN_ALL,
    SHARED,
    ORDERED
  }

  /// A view as a list of the elements' offsets in one tile.
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Tile(long displacement, long[] offsets, long extent) {
    long offset(long position) {
      return displacement
          + position / offsets.length * extent
          + offsets[(int) (position % offsets.length)];
    }
  }

  private final Comm comm;
  private final Random random;
  private final ParallelFile file;
  private final Tile[] tiles;
  private final long[] pointers;
  private final int scale;
  private byte[] model = {};
  private long sharedPointer;
  private Datatype element = Datatype.BYTE;
  private int width = 1;
  private boolean external;
  private boolean equalViews = true;

  private RawProgram(Comm comm, Random random, ParallelFile file, int scale) {
    this.comm = comm;
    this.random = random;
    this.file = file;
    this.scale = scale;
    tiles = new Tile[comm.size()];
    Arrays.fill(tiles, new Tile(0, new long[] {0}, 1));
    pointers = new long[comm.size()];
  }

  public static void run(Comm comm, Path path, long seed) throws IOException {
    var random = new Random(seed);
    // Large transfers take other paths than small ones, but would be slow in tiny windows.
    boolean large = random.nextInt(8) == 0;
    Hints hints = RandomHints.of(random);
    hints = large ? hints.withWindow(20_000).withIndependentWindow(30_000) : hints;
    try (var file = ParallelFile.open(comm, path, CREATE, TRUNCATE_EXISTING, READ, WRITE, hints)) {
      var program = new RawProgram(comm, random, file, large ? 60_000 / comm.size() : 30);
      for (int step = 0; step < (large ? 6 : 20); step++) {
        program.step();
      }
      comm.barrier();
      assertThat(Files.readAllBytes(path)).isEqualTo(program.model);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "seed %d on %d ranks with %s".formatted(seed, comm.size(), hints), e);
    }
  }

  private void step() throws IOException {
    switch (random.nextInt(14)) {
      case 0, 1, 2 -> setView();
      case 3 -> seek();
      case 4 -> {
        model = Arrays.copyOf(model, random.nextInt(model.length + 20));
        file.resize(model.length);
      }
      case 5 -> file.setAtomic(random.nextInt(3) == 0);
      default -> transfer(Form.values()[random.nextInt(equalViews ? 6 : 4)], random.nextInt(5) < 3);
    }
    assertThat(file.position()).isEqualTo(pointers[comm.rank()]);
  }

  private void setView() throws IOException {
    width = 1 << random.nextInt(4);
    element =
        List.of(Datatype.BYTE, Datatype.SHORT, Datatype.INT, Datatype.DOUBLE)
            .get(Integer.numberOfTrailingZeros(width));
    external = random.nextInt(3) == 0;
    equalViews = random.nextInt(3) == 0;
    int kind = random.nextInt(4);
    int block = 1 + random.nextInt(5);
    for (int rank = 0; rank < tiles.length; rank++) {
      tiles[rank] =
          equalViews && rank > 0 ? tiles[0] : kind == 0 ? dealt(rank, block) : randomTile();
    }
    Tile mine = tiles[comm.rank()];
    Datatype layout = Datatype.hindexedBlock(1, mine.offsets, element).resized(0, mine.extent);
    file.setView(
        mine.displacement,
        element,
        layout,
        external ? Representation.EXTERNAL32 : Representation.NATIVE);
    Arrays.fill(pointers, 0);
    sharedPointer = 0;
  }

  private Tile dealt(int rank, int block) {
    long[] offsets = LongStream.range(0, block).map(i -> i * width).toArray();
    return new Tile((long) rank * block * width, offsets, (long) tiles.length * block * width);
  }

  private Tile randomTile() {
    long[] offsets = new long[1 + random.nextInt(6)];
    int gap = random.nextInt(3) * 8 + 1;
    long end = 0;
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] = end + (random.nextBoolean() ? 0 : random.nextInt(gap));
      end = offsets[i] + width;
    }
    return new Tile(random.nextInt(100), offsets, end + random.nextInt(gap));
  }

  private void seek() throws IOException {
    comm.barrier();
    for (int rank = 0; rank < tiles.length; rank++) {
      pointers[rank] = 0;
      while (tiles[rank].offset(pointers[rank]) < model.length) {
        pointers[rank]++;
      }
    }
    file.seek(0, Whence.END);
    assertThat(file.byteOffset(file.position()))
        .isEqualTo(tiles[comm.rank()].offset(pointers[comm.rank()]));
    if (scale > 100 || random.nextBoolean()) {
      Arrays.setAll(pointers, _ -> random.nextInt(10));
      file.seek(pointers[comm.rank()]);
    }
    if (equalViews) {
      sharedPointer = random.nextInt(20);
      file.seekShared(sharedPointer, Whence.START);
    }
    comm.barrier();
  }

  private void transfer(Form form, boolean writing) throws IOException {
    boolean background = random.nextInt(4) == 0;
    boolean collective = form == Form.AT_ALL || form == Form.OWN_ALL || form == Form.ORDERED;
    boolean sideBySide = random.nextInt(3) == 0;
    int only = form == Form.SHARED ? random.nextInt(tiles.length) : -1;
    Set<Long> claimed = new HashSet<>();
    List<Runnable> mine = new ArrayList<>();
    long next = random.nextInt(scale);
    for (int rank = 0; rank < tiles.length; rank++) {
      int count = (only >= 0 && rank != only) || random.nextInt(5) == 0 ? 0 : random.nextInt(scale);
      long position =
          switch (form) {
            case AT, AT_ALL -> sideBySide ? next : random.nextInt(scale);
            case OWN, OWN_ALL -> pointers[rank];
            case SHARED, ORDERED -> sharedPointer;
          };
      // Independent writes that overlap have no defined result.
      count = writing && !collective && !claim(rank, position, count, claimed) ? 0 : count;
      next += count;
      byte[] data = new byte[count * width];
      random.nextBytes(data);
      int moved = writing ? write(rank, position, data) : read(rank, position, data);
      sharedPointer += form == Form.SHARED || form == Form.ORDERED ? count : 0;
      int begun = Math.ceilDiv(moved, width); // as a seek to the end counts them
      pointers[rank] += form == Form.OWN || form == Form.OWN_ALL ? background ? count : begun : 0;
      int memoryKind = random.nextInt(6);
      if (rank == comm.rank()) {
        mine.add(() -> perform(form, writing, background, position, data, moved, memoryKind));
      }
    }
    if (!collective) {
      comm.barrier();
    }
    mine.getFirst().run();
    if (!collective) {
      comm.barrier();
    }
  }

  private boolean claim(int rank, long position, int count, Set<Long> claimed) {
    List<Long> wanted =
        LongStream.range(0, (long) count * width).mapToObj(i -> place(rank, position, i)).toList();
    return wanted.stream().noneMatch(claimed::contains) && claimed.addAll(wanted);
  }

  private long place(int rank, long position, long index) {
    return tiles[rank].offset(position + index / width) + index % width;
  }

  private int inMemory(int index) {
    return external ? index - index % width + (width - 1 - index % width) : index;
  }

  private int write(int rank, long position, byte[] data) {
    if (data.length > 0) {
      model =
          Arrays.copyOf(
              model, (int) Math.max(model.length, place(rank, position, data.length - 1) + 1));
    }
    for (int i = 0; i < data.length; i++) {
      model[(int) place(rank, position, i)] = data[inMemory(i)];
    }
    return data.length;
  }

  private int read(int rank, long position, byte[] data) {
    Arrays.fill(data, UNTOUCHED);
    int moved = 0;
    for (; moved < data.length && place(rank, position, moved) < model.length; moved++) {
      data[inMemory(moved)] = model[(int) place(rank, position, moved)];
    }
    return moved;
  }

  private void perform(
      Form form,
      boolean writing,
      boolean background,
      long position,
      byte[] data,
      int moved,
      int kind) {
    try (Arena confined = Arena.ofConfined()) {
      int spread = 1 + kind % 2;
      int size = data.length * spread;
      MemorySegment memory =
          kind < 2
              ? MemorySegment.ofArray(new byte[size])
              : (kind < 4 || background ? Arena.ofAuto() : confined).allocate(size);
      byte[] expected = new byte[size];
      Arrays.fill(expected, UNTOUCHED);
      for (int i = 0; i < data.length; i += width) {
        System.arraycopy(data, i, expected, i * spread, width);
      }
      if (writing) {
        memory.copyFrom(MemorySegment.ofArray(expected));
      } else {
        memory.fill(UNTOUCHED);
      }
      Buf buffer = Buf.of(memory, data.length / width, element.resized(0, (long) width * spread));
      long result =
          background
              ? start(form, writing, position, buffer).await()
              : call(form, writing, position, buffer);
      assertThat(result).as("%s, writing %s", form, writing).isEqualTo(moved);
      assertThat(memory.toArray(ValueLayout.JAVA_BYTE)).as("%s", form).isEqualTo(expected);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private long call(Form form, boolean writing, long at, Buf buffer) throws IOException {
    return switch (form) {
      case AT -> writing ? file.writeAt(at, buffer) : file.readAt(at, buffer);
      case AT_ALL -> writing ? file.writeAtAll(at, buffer) : file.readAtAll(at, buffer);
      case OWN -> writing ? file.write(buffer) : file.read(buffer);
      case OWN_ALL -> writing ? file.writeAll(buffer) : file.readAll(buffer);
      case SHARED -> writing ? file.writeShared(buffer) : file.readShared(buffer);
      case ORDERED -> writing ? file.writeOrdered(buffer) : file.readOrdered(buffer);
    };
  }

  private FileRequest start(Form form, boolean writing, long at, Buf buffer) {
    return switch (form) {
      case AT -> writing ? file.iwriteAt(at, buffer) : file.ireadAt(at, buffer);
      case AT_ALL -> writing ? file.iwriteAtAll(at, buffer) : file.ireadAtAll(at, buffer);
      case OWN -> writing ? file.iwrite(buffer) : file.iread(buffer);
      case OWN_ALL -> writing ? file.iwriteAll(buffer) : file.ireadAll(buffer);
      case SHARED -> writing ? file.iwriteShared(buffer) : file.ireadShared(buffer);
      case ORDERED -> writing ? file.iwriteOrdered(buffer) : file.ireadOrdered(buffer);
    };
  }
}
