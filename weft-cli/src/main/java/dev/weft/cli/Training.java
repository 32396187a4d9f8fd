package dev.weft.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/// Short runs of the commands, which the launcher records in the JVM's ahead-of-time caches: one
/// for `programs`, and one for the `tools`.
///
/// The program repeats its calls until they are compiled, so that later runs compile them at once.
/// `bench` is left out: it starts as cold as a user's program does.
final class Training {
  private static final String PROGRAM =
      """
      import static java.nio.file.StandardOpenOption.*;
      import module dev.weft;

      void main(String[] args) {
        Schema schema = Schema.builder()
            .globalAttribute("title", "training")
            .unlimited("time").dimension("y", 24).dimension("x", 32)
            .variable("x", NcType.DOUBLE, "x").attribute("x", "valid_range", 0.0, 0.5)
            .variable("y", NcType.INT, "y").attribute("y", "valid_min", 0)
            .variable("v", NcType.FLOAT, "time", "y", "x").attribute("v", "_FillValue", -1.5f)
            .build();
        Weft.run(2, comm -> {
          Share mine = comm.grid(0).share(0, 32);
          double[] values = IntStream.range(0, 24 * 16).mapToDouble(i -> i / 7.0).toArray();
          Selection box = Selection.at(0, mine.start()).count(24, mine.count());
          float[] floats = new float[24 * 16];
          Selection scattered = Selection.indices(
              LongStream.range(0, floats.length).map(i -> i * i * i % 384 + 384 * comm.rank()).sorted().distinct().toArray());
          for (Hints hints : List.of(Hints.none(), Hints.none().withMessages().withAggregation(true))) {
            Path path = Path.of(args[0]);
            try (NcFile file = NcFile.create(comm, path, schema, hints, TRUNCATE_EXISTING)) {
              Variable v = file.variable("v");
              Batch batch = file.batch();
              for (int step = 0; step < 1200; step += 4) {
                v.writeAll(box.inRecord(step), Buf.of(values));
                v.writeAll(box.inRecord(step + 1), Buf.of(floats));
                v.readAll(box.inRecord(step), Buf.of(floats));
                batch.write(v, box.inRecord(step + 2), Buf.of(floats));
                batch.write(v, scattered.inRecord(step + 3), Buf.of(v.readFloats(scattered.inRecord(step))));
                batch.read(v, box.inRecord(step), Buf.of(values.clone()));
                batch.flushAll();
              }
              Selection all = Selection.at(0, 12 * comm.rank(), 0).count(1200, 12, 32);
              Buf large = Buf.of(new float[1200 * 12 * 32]);
              for (int pass = 0; pass < 12; pass++) {
                v.writeAll(all, large);
                v.readAll(all, large);
              }
            }
            try (ParallelFile file = ParallelFile.open(comm, path, hints, READ, WRITE)) {
              Buf few = Buf.of(floats, 0, 24);
              for (int step = 0; step < 12_000; step++) {
                file.writeOrdered(few);
                file.writeAtAll(step, few);
                comm.barrier();
              }
              file.seekShared(0, Whence.START);
              for (int step = 0; step < 12_000; step++) {
                file.readOrdered(few);
                file.readAtAll(step, few);
              }
            }
          }
          Schema.Builder wide = Schema.builder().unlimited("time").dimension("cell", 6000);
          for (int v = 0; v < 500; v++) {
            wide.variable("v" + v, NcType.FLOAT, "time", "cell").attribute("v" + v, "units", "m");
          }
          long[] firsts = LongStream.range(0, 1000).map(i -> i * 7 % 1000 * 6 + 3 * comm.rank()).toArray();
          long[] counts = LongStream.range(0, 1000).map(i -> 1 + i % 2 * 2).toArray();
          for (int pass = 0; pass < 4; pass++) {
            Path path = Path.of(args[0]);
            try (NcFile file = NcFile.create(comm, path, wide.build(), TRUNCATE_EXISTING)) {
              Selection mesh = Selection.runs(firsts, counts).inRecord(0);
              Batch batch = file.batch();
              file.variables().forEach(v -> batch.write(v, mesh, Buf.of(new float[2000])));
              batch.flushAll();
            }
            NcFile.open(comm, path).close();
          }
          IO.println("rank %d of ".formatted(comm.rank()) + comm.allreduce(1, Op.SUM));
        });
      }
      """;

  private static final String CDL =
      """
      netcdf c {
      dimensions: t = UNLIMITED, x = 4, z = 300000 ;
      variables:
        double t(t) ; t:units = "days since 2000-01-01" ; t:actual_range = 0., 1.25 ;
        short s(t, x) ; s:_FillValue = -1s ; s:scale_factor = 1.e-3f ;
        double wide(z) ; char c(t, x) ; float f(x) ; :title = "two\\nlines" ;
      data: t = 0, 1.25 ; s = 1, _, -300 ; c = "ab", "" ; f = 1e30, NaNf, 0.1 ;
      }
      """;

  /// One command on each line. `@` stands for the folder of their files.
  private static final String PROGRAMS = "run @/Program.java @/a.nc";

  private static final String TOOLS =
      """
      --help
      --version
      gen -o @/a.nc @/c.cdl
      copy -n 2 -k classic @/a.nc @/b.nc
      copy -n 2 -V s,wide -d x,,,2 @/a.nc @/c.nc
      copy @/a.nc @/d.nc
      diff @/a.nc @/d.nc
      diff -n 2 -v s,wide @/a.nc @/a.nc
      check @/a.nc
      offsets @/a.nc
      dump -h @/a.nc
      dump -t -v t,s,c,f @/a.nc
      dump @/a.nc
      """;

  private Training() {}

  static void main(String[] args) throws IOException {
    Path folder = Files.createTempDirectory("weft-training");
    int failures = 0;
    try {
      Files.writeString(folder.resolve("Program.java"), PROGRAM);
      Files.writeString(folder.resolve("c.cdl"), CDL);
      for (String command : (args[0].equals("tools") ? TOOLS : PROGRAMS).lines().toList()) {
        failures += Main.execute(words(command, folder)) == 0 ? 0 : 1;
      }
    } finally {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
      }
      Files.delete(folder);
    }
    System.exit(failures);
  }

  private static String[] words(String command, Path folder) {
    return Arrays.stream(command.split(" "))
        .map(word -> word.replace("@", folder.toString()))
        .toArray(String[]::new);
  }
}
