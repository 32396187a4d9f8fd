import module dev.weft;
import module java.base;

/// Moves every type of number, in every kind of memory and layout, to and from every type of
/// variable. Then runs `weft bench` with its arguments, in the same JVM.
final class AfterEverything {
  private static final int ROWS = 512;
  private static final int COLUMNS = 512;
  private static final int COUNT = ROWS * COLUMNS;
  private static final List<NcType> TYPES =
      Stream.of(NcType.values()).filter(type -> type != NcType.CHAR).toList();

  void main(String[] arguments) throws IOException, ReflectiveOperationException {
    Path path = Files.createTempFile("weft-everything", ".nc");
    try {
      Weft.run(comm -> moveEverything(comm, path));
    } finally {
      Files.delete(path);
    }
    Object words = Stream.concat(Stream.of("bench"), Stream.of(arguments)).toArray(String[]::new);
    // Programs are compiled against the library alone.
    ClassLoader.getSystemClassLoader()
        .loadClass("dev.weft.cli.Main")
        .getMethod("main", String[].class)
        .invoke(null, words);
  }

  private static void moveEverything(Comm comm, Path path) throws IOException {
    Schema.Builder schema =
        Schema.builder().dimension("y", ROWS).dimension("x", (long) COLUMNS * comm.size());
    TYPES.forEach(type -> schema.variable(type.name(), type, "y", "x"));
    List<Selection> selections =
        List.of(
            Selection.run((long) COUNT * comm.rank(), COUNT),
            Selection.at(0, (long) COLUMNS * comm.rank()).count(ROWS, COLUMNS),
            Selection.at(0, comm.rank()).count(ROWS, COLUMNS).stride(1, comm.size()),
            Selection.indices(
                LongStream.range(0, COUNT)
                    .map(i -> i * 7919 % COUNT * comm.size() + comm.rank())
                    .toArray()));
    try (NcFile file =
        NcFile.create(comm, path, schema.build(), StandardOpenOption.TRUNCATE_EXISTING)) {
      int turn = 0;
      for (NcType type : TYPES) {
        for (Buf buffer : buffers(type.datatype())) {
          for (Variable variable : file.variables()) {
            // With no conversion, each selection has copy loops of its own.
            for (int left = variable.type() == type ? 4 * selections.size() : 1; left > 0; left--) {
              Selection selection = selections.get(turn++ % selections.size());
              variable.writeAll(selection, buffer);
              variable.readAll(selection, buffer);
            }
          }
        }
      }
    }
  }

  private static List<Buf> buffers(Datatype element) {
    MemorySegment array =
        switch ((int) element.size()) {
          case 1 -> MemorySegment.ofArray(new byte[2 * COUNT]);
          case 2 -> MemorySegment.ofArray(new short[2 * COUNT]);
          case 4 ->
              element.equals(Datatype.FLOAT)
                  ? MemorySegment.ofArray(new float[2 * COUNT])
                  : MemorySegment.ofArray(new int[2 * COUNT]);
          default ->
              element.equals(Datatype.DOUBLE)
                  ? MemorySegment.ofArray(new double[2 * COUNT])
                  : MemorySegment.ofArray(new long[2 * COUNT]);
        };
    List<Datatype> layouts =
        List.of(
            Datatype.contiguous(COUNT, element),
            Datatype.vector(COUNT, 1, 2, element),
            Datatype.vector(COUNT / 16, 16, 24, element),
            Datatype.hvector(ROWS, 1, element.size(), Datatype.vector(COLUMNS, 1, ROWS, element)));
    return Stream.of(array, Arena.ofAuto().allocate(array.byteSize(), Long.BYTES))
        .flatMap(memory -> layouts.stream().map(layout -> Buf.of(memory, 1, layout)))
        .toList();
  }
}
