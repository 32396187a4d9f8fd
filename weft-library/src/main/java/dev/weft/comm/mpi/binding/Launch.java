package dev.weft.comm.mpi.binding;

import dev.weft.comm.CommException;
import dev.weft.comm.ErrorClass;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// What a launcher such as `mpiexec` or `srun` has told this process, and which library goes with
/// it. With another MPI's library, each process would take itself for rank 0 of 1.
public record Launch(Map<String, String> environment) {
  private static final String OVERRIDE = "WEFT_MPI_LIBRARY";
  private static final String SLURM_SIZE = "SLURM_STEP_NUM_TASKS";
  private static final List<String> RANKS =
      List.of("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK");
  private static final List<String> SIZES = List.of("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", SLURM_SIZE);
  private static final List<String> OPEN_MPI = List.of("libmpi.so.40");
  private static final List<String> MPICH =
      List.of("libmpi.so.12", "libmpich.so.12", "libmpi_cray.so.12");
  private static final String STANDARD = "libmpi_abi.so.1";
  private static final Pattern LAUNCHERS =
      Pattern.compile("prte.*|orte.*|hydra_.*|mpiexec.*|mpirun.*");

  /// The launch of this process, if a launcher started it.
  public static Optional<Launch> current() {
    Launch launch = new Launch(System.getenv());
    boolean launched =
        launch.first(RANKS).isPresent()
            || !launch.first(List.of(SLURM_SIZE)).orElse("1").equals("1");
    return launched ? Optional.of(launch) : Optional.empty();
  }

  /// Refuses a job whose library and launcher disagree on what it is.
  void check(int rank, int size, String library) {
    String toldRank = first(RANKS).orElse("" + rank);
    String toldSize = first(SIZES).orElse("" + size);
    if (!toldRank.equals("" + rank) || !toldSize.equals("" + size)) {
      throw new CommException(
          ErrorClass.OTHER,
          ("the launcher started this process as rank %s of %s, but %s makes it rank %d of %d; set"
                  + " %s to the library of the launcher's MPI (with srun, also check --mpi=)")
              .formatted(toldRank, toldSize, library, rank, size, OVERRIDE));
    }
  }

  record Library(String name, SymbolLookup symbols) {}

  @SuppressWarnings("restricted")
  Library load() {
    List<String> tried = candidates();
    for (String name : tried) {
      try {
        return new Library(name, SymbolLookup.libraryLookup(name, Arena.global()));
      } catch (IllegalArgumentException _) {
        // Not there, or not loadable: the next may be.
      }
    }
    throw new CommException(
        ErrorClass.OTHER,
        "an MPI launcher started this process, but no MPI library could be loaded (tried %s); set %s to its path"
            .formatted(String.join(", ", tried), OVERRIDE));
  }

  /// Files in the launcher's installation, then names for the system to look up.
  private List<String> candidates() {
    Optional<String> chosen = first(List.of(OVERRIDE));
    if (chosen.isPresent()) {
      return List.of(chosen.get());
    }
    List<String> names = names();
    Stream<String> installed =
        folders()
            .flatMap(folder -> names.stream().map(folder::resolve))
            .filter(Files::exists)
            .map(Path::toString);
    return Stream.concat(installed, names.stream()).distinct().toList();
  }

  private List<String> names() {
    List<String> names = new ArrayList<>();
    if (environment.containsKey("OMPI_COMM_WORLD_RANK")) {
      names.addAll(OPEN_MPI);
    } else if (environment.containsKey("PMIX_RANK")) {
      names.addAll(OPEN_MPI);
      names.addAll(MPICH);
    } else {
      names.addAll(MPICH);
    }
    names.add(STANDARD);
    return names;
  }

  private Stream<Path> folders() {
    Stream<Path> prefixes =
        Stream.concat(
            launcher().map(Path::getParent).map(Path::getParent).stream(),
            first(List.of("I_MPI_ROOT", "MPICH_DIR")).map(Path::of).stream());
    return Stream.concat(
        first(List.of("OMPI_LIBDIR_LOC")).map(Path::of).stream(),
        prefixes.flatMap(prefix -> Stream.of("lib", "lib64", "lib/release").map(prefix::resolve)));
  }

  /// The launcher among this process's ancestors. Under `srun` there is none, and the `mpiexec` on
  /// the path shows which MPI the user has chosen.
  private Optional<Path> launcher() {
    return Stream.iterate(
            ProcessHandle.current().parent(), Optional::isPresent, p -> p.orElseThrow().parent())
        .flatMap(process -> process.orElseThrow().info().command().stream())
        .map(Path::of)
        .filter(program -> LAUNCHERS.matcher(String.valueOf(program.getFileName())).matches())
        .findFirst()
        .or(this::mpiexecOnPath);
  }

  private Optional<Path> mpiexecOnPath() {
    for (String folder : environment.getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
      try {
        return Optional.of(Path.of(folder, "mpiexec").toRealPath());
      } catch (IOException _) {
        // Not in this folder.
      }
    }
    return Optional.empty();
  }

  private Optional<String> first(List<String> variables) {
    return variables.stream()
        .map(environment::get)
        .filter(Objects::nonNull)
        .filter(value -> !value.isEmpty())
        .findFirst();
  }
}
