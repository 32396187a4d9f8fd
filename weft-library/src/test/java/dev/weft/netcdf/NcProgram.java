package dev.weft.netcdf;

import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.io.Hints;
import dev.weft.io.RandomHints;
import dev.weft.netcdf.ModelVariable.Pick;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/// A random netCDF program. Every rank draws the same numbers, plays all ranks' parts on a model
/// that moves one element at a time, and checks its own reads and the file's bytes against that.
public final class NcProgram {
  private static final List<NcType> TYPES = List.of(NcType.values());

  private final Comm comm;
  private final Path path;
  private final Random random;
  private final Hints hints;
  private final NcFormat format;
  private final Arena confined;
  private final List<ModelVariable> variables = new ArrayList<>();
  private final List<Runnable> checks = new ArrayList<>();
  private final int longest;
  private NcFile file;
  private long records;
  private int names;

  private NcProgram(Comm comm, Path path, long seed, UnaryOperator<Hints> adjust, Arena confined) {
    this.comm = comm;
    this.path = path;
    this.confined = confined;
    random = new Random(seed);
    // Large transfers take other paths than small ones, but would be slow in tiny windows.
    longest = random.nextInt(10) == 0 && comm.size() < 6 ? 150 : 7;
    Hints drawn = RandomHints.of(random).withHeaderRoom(random.nextInt(3) * 200L);
    hints =
        adjust.apply(longest > 7 ? drawn.withWindow(20_000).withIndependentWindow(30_000) : drawn);
    format = List.of(NcFormat.values()).get(random.nextInt(3));
  }

  public static void run(Comm comm, Path path, long seed) throws IOException {
    run(comm, path, seed, hints -> hints);
  }

  /// Runs a program without the burst buffer and with it, and compares the two files.
  public static void runWithAndWithoutLog(Comm comm, Path folder, long seed) throws IOException {
    Path logs = folder.resolve("logs");
    String merged = Long.toString(seed % 3 * 200);
    run(comm, folder.resolve("direct.nc"), seed);
    run(
        comm,
        folder.resolve("logged.nc"),
        seed,
        hints -> hints.withBurstBuffer(logs).with("nc_burst_buf_flush_buffer_size", merged));
    assertThat(folder.resolve("logged.nc")).hasSameBinaryContentAs(folder.resolve("direct.nc"));
    assertThat(logs).isEmptyDirectory();
    comm.barrier();
  }

  private static void run(Comm comm, Path path, long seed, UnaryOperator<Hints> adjust)
      throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      var program = new NcProgram(comm, path, seed, adjust, arena);
      try {
        program.run();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(
            "seed %d on %d ranks with %s".formatted(seed, comm.size(), program.hints), e);
      }
    }
  }

  private void run() throws IOException {
    var schema = Schema.builder().unlimited("t").dimension("z", 1 + random.nextInt(2));
    schema.dimension("y", 1 + random.nextInt(longest)).dimension("x", 1 + random.nextInt(longest));
    for (int left = random.nextInt(5); left >= 0; left--) {
      addVariable(schema);
    }
    file = NcFile.create(comm, path, schema.build(), format, hints, TRUNCATE_EXISTING);
    for (int step = 0; step < (longest > 7 ? 6 : 14); step++) {
      step();
      checks.forEach(Runnable::run);
      checks.clear();
      assertThat(file.recordCount()).isEqualTo(records);
    }
    close();
  }

  private void step() throws IOException {
    switch (random.nextInt(16)) {
      case 0, 1, 2, 3, 4 -> collective(true);
      case 5, 6, 7 -> collective(false);
      case 8, 9, 10 -> batch();
      case 11 -> independent();
      case 12 -> redefine();
      case 13 -> {
        file.syncAll();
        compareBytes();
      }
      case 14 -> {
        close();
        file = NcFile.open(comm, path, WRITE, hints);
      }
      default -> follow();
    }
  }

  private void addVariable(Schema.Builder schema) {
    String name = "v" + names++;
    NcType type = TYPES.get(random.nextInt(format == NcFormat.CDF5 ? 11 : 6));
    String[] dimensions =
        List.of("t", "z", "y", "x").stream()
            .filter(_ -> random.nextInt(3) > 0)
            .toArray(String[]::new);
    schema.variable(name, type, dimensions);
    if (type != NcType.CHAR && random.nextBoolean()) {
      schema.attribute(name, "_FillValue", 111);
    }
    variables.add(new ModelVariable(schema.build().variable(name).orElseThrow()));
  }

  private void collective(boolean writing) throws IOException {
    ModelVariable variable = any();
    long limit = writing ? records + random.nextInt(3) : records;
    int style = limit == 0 ? 2 : random.nextInt(6);
    Request mine = null;
    long before = records;
    for (int rank = 0; rank < comm.size(); rank++) {
      Pick pick =
          style < 2
              ? variable.share(rank, comm.size(), limit - 1, style == 0)
              : variable.pick(random, limit, before, file.recordSize());
      Request request = play(variable, writing, pick, rank);
      mine = rank == comm.rank() ? request : mine;
    }
    if (writing) {
      mine.variable.writeAll(mine.selection, mine.buffer);
    } else {
      mine.variable.readAll(mine.selection, mine.buffer);
    }
  }

  /// Either all ranks write and then all read, or one rank mixes both in any order.
  private void batch() throws IOException {
    Batch batch = file.batch();
    int mixer = random.nextInt(3) == 0 ? random.nextInt(comm.size()) : -1;
    long before = records;
    long[] seen = new long[comm.size()];
    Arrays.fill(seen, records);
    for (boolean firstHalf : new boolean[] {true, false}) {
      for (int rank = 0; rank < comm.size(); rank++) {
        for (int left = mixer < 0 || mixer == rank ? random.nextInt(4) : 0; left > 0; left--) {
          ModelVariable variable = any();
          boolean writing = mixer < 0 ? firstHalf : random.nextBoolean();
          Pick pick =
              variable.pick(random, writing ? before + 2 : records, seen[rank], file.recordSize());
          seen[rank] = writing ? Math.max(seen[rank], endRecord(variable, pick)) : seen[rank];
          Request request = play(variable, writing, pick, rank);
          if (request != null) {
            BatchRequest posted =
                writing
                    ? batch.write(request.variable, request.selection, request.buffer)
                    : batch.read(request.variable, request.selection, request.buffer);
            checks.add(() -> assertThat(posted.state()).isEqualTo(BatchRequest.State.DONE));
          }
        }
      }
    }
    batch.flushAll();
  }

  private void independent() throws IOException {
    if (random.nextBoolean()) {
      records += random.nextInt(3);
      file.growRecordsAll(records);
    }
    file.beginIndependentAll();
    if (random.nextBoolean()) {
      collective(true);
    }
    ModelVariable variable = any();
    for (int rank = 0; rank < comm.size() && (records > 0 || !variable.record); rank++) {
      Request request =
          play(variable, true, variable.share(rank, comm.size(), records - 1, true), rank);
      if (request != null) {
        request.variable.write(request.selection, request.buffer);
      }
    }
    file.endIndependentAll();
    Request read =
        play(
            variable,
            false,
            variable.pick(random, records, records, file.recordSize()),
            comm.rank());
    read.variable.read(read.selection, read.buffer);
  }

  private void redefine() throws IOException {
    Schema.Builder schema = file.schema().toBuilder();
    ModelVariable variable = any();
    Variable handle = file.variable(variable.name);
    switch (random.nextInt(5)) {
      case 0 -> {
        schema.renameVariable(variable.name, "renamed" + names);
        variable.name = "renamed" + names++;
      }
      case 1 -> schema.globalAttribute("note", "x".repeat(random.nextInt(6000)));
      case 2 -> {
        addVariable(schema);
        variables.remove(variable);
        schema.removeVariable(variable.name);
      }
      default -> addVariable(schema);
    }
    file.redefineAll(schema.build());
    if (variables.contains(variable)) {
      assertThat(file.variable(variable.name)).isSameAs(handle);
    }
    compareBytes();
  }

  /// What another program sees of the records at any moment must be right, though it may lag.
  private void follow() throws IOException {
    if (comm.rank() == 0) {
      try (NcFile follower = NcFile.open(path)) {
        for (ModelVariable variable : variables) {
          if (variable.record) {
            long[] indices =
                LongStream.range(0, follower.recordCount() * variable.perRecord).toArray();
            MemorySegment memory = confined.allocate((long) indices.length * variable.type.size());
            follower
                .variable(variable.name)
                .read(Selection.all(), Buf.of(memory, indices.length, variable.type.datatype()));
            assertThat(memory.toArray(ValueLayout.JAVA_BYTE))
                .isEqualTo(
                    nativeBytes(
                        Arrays.stream(indices).map(variable::bitsAt).toArray(),
                        variable.type.size(),
                        1));
          }
        }
      }
    }
    comm.barrier();
  }

  private record Request(Variable variable, Selection selection, Buf buffer) {}

  /// Applies an access to the model. If it is this rank's, returns it and queues its check.
  private Request play(ModelVariable variable, boolean writing, Pick pick, int rank) {
    long[] indices = pick.indices();
    boolean converts = variable.type != NcType.CHAR && random.nextBoolean();
    NcType other = TYPES.get(2 + random.nextInt(9));
    boolean allWritten = writing || Arrays.stream(indices).allMatch(variable.values::containsKey);
    NcType memoryType = converts && allWritten ? other : variable.type;
    int spread = 1 + random.nextInt(2);
    int kind = random.nextInt(3);
    long[] bits = new long[indices.length];
    for (int i = 0; i < indices.length; i++) {
      if (writing) {
        variable.values.put(indices[i], (byte) random.nextInt(100));
      }
      Byte value = variable.values.get(indices[i]);
      bits[i] = value == null ? variable.fillBits : ModelVariable.bits(memoryType, value);
    }
    records = Math.max(records, endRecord(variable, pick));
    if (rank != comm.rank()) {
      return null;
    }
    byte[] expected = nativeBytes(bits, memoryType.size(), spread);
    MemorySegment memory =
        kind == 0
            ? MemorySegment.ofArray(new byte[expected.length])
            : (kind == 1 ? confined : Arena.ofAuto()).allocate(expected.length);
    if (writing) {
      memory.copyFrom(MemorySegment.ofArray(expected));
    }
    checks.add(() ->
        assertThat(memory.toArray(ValueLayout.JAVA_BYTE))
            .as("%s of %s", pick.selection(), variable.name)
            .isEqualTo(expected));
    var spaced = memoryType.datatype().resized(0, (long) memoryType.size() * spread);
    return new Request(
        file.variable(variable.name), pick.selection(), Buf.of(memory, indices.length, spaced));
  }

  private static byte[] nativeBytes(long[] bits, int width, int spread) {
    byte[] bytes = new byte[bits.length * width * spread];
    for (int i = 0; i < bits.length * width; i++) {
      bytes[i / width * width * spread + i % width] = (byte) (bits[i / width] >> (8 * (i % width)));
    }
    return bytes;
  }

  private static long endRecord(ModelVariable variable, Pick pick) {
    return variable.record
        ? Arrays.stream(pick.indices()).map(i -> i / variable.perRecord + 1).max().orElse(0)
        : 0;
  }

  private ModelVariable any() {
    return variables.get(random.nextInt(variables.size()));
  }

  private void close() throws IOException {
    file.close();
    compareBytes();
  }

  private void compareBytes() throws IOException {
    if (comm.rank() == 0) {
      byte[] actual = Files.readAllBytes(path);
      ByteBuffer expected = ByteBuffer.wrap(actual.clone());
      for (ModelVariable variable : variables) {
        variable.paint(expected, file.variable(variable.name).offset(), file.recordSize(), records);
      }
      assertThat(actual).isEqualTo(expected.array());
      assertThat(format == NcFormat.CDF5 ? expected.getLong(4) : expected.getInt(4))
          .isEqualTo(records);
      assertThat(NcCheck.of(path).faults()).isEmpty();
    }
    comm.barrier();
  }
}
