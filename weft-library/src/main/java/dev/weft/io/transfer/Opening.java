package dev.weft.io.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.comm.Comm;
import dev.weft.comm.engine.Crew;
import dev.weft.io.storage.FileSystemKind;
import dev.weft.io.storage.Storage;
import dev.weft.io.tuning.Hint;
import dev.weft.io.tuning.HintText;
import dev.weft.io.tuning.Placement;
import dev.weft.io.tuning.Tuning;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The collective steps that open a file. All that can be checked is checked on every rank before
/// rank 0 creates or empties anything.
public final class Opening implements AutoCloseable {
  private final Comm comm;
  private final Crew crew;
  private final Agreement agreement;
  private final Path path;
  private @Nullable AccessMode mode;
  private @Nullable Tuning tuning;
  private @Nullable Storage storage;
  private boolean handedOver;

  /// Collective.
  public Opening(Comm comm, Path path) {
    this.comm = comm;
    this.path = path;
    crew = Crew.of(comm);
    agreement = new Agreement(crew, new Meter());
  }

  /// For the caller's own checks between [#settle] and [#open].
  public Agreement agreement() {
    return agreement;
  }

  /// Agrees on the options and the hints, and touches nothing. `options` may throw.
  public Tuning settle(Io.Source<List<OpenOption>> options) throws IOException {
    List<byte[]> agreed =
        agreement.gather(
            "open",
            () -> {
              mode = new AccessMode(options.get());
              return (path + " with " + mode).getBytes(UTF_8);
            },
            wishes -> {
              requireSame("open", wishes);
              return List.of(HintText.encode(hintsOfRankZero()));
            });
    Map<String, String> hints = HintText.decode(agreed.getFirst());
    List<String> hosts = Placement.needsHosts(hints) ? hostOfEachNode() : List.of();
    tuning = new Tuning(hints, new Placement(crew.size(), crew::node, hosts, crew.sharesMemory()));
    return tuning;
  }

  public SharedFile open() throws IOException {
    return open(() -> {}, _ -> {});
  }

  /// Opens the file on rank 0, between `before` and `first`, and then on the others.
  public SharedFile open(Io.Action before, Io.Sink<Disk> first) throws IOException {
    agreement.together(
        "open",
        () -> {},
        () -> {
          before.run();
          storage = mode().open(path, true);
          first.accept(new Disk(path, storage, agreement.meter()));
        });
    return SharedFile.open(
        agreement,
        path,
        mode(),
        Objects.requireNonNull(tuning),
        () -> storage = storage != null ? storage : mode().open(path, false));
  }

  /// In place of opening the file.
  public void delete() throws IOException {
    agreement.gather(
        "delete",
        () -> path.toString().getBytes(UTF_8),
        paths -> {
          requireSame("delete", paths);
          if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            throw new FileSystemException(path.toString(), null, "is a folder");
          }
          if (!Files.deleteIfExists(path)) {
            throw new NoSuchFileException(path.toString(), null, "no such file");
          }
          return List.of();
        });
  }

  /// Says that `owner` will close the file from now on.
  public <T> T handOver(T owner) {
    handedOver = true;
    return owner;
  }

  /// Releases everything, unless it was handed over.
  @Override
  public void close() throws IOException {
    if (!handedOver) {
      crew.close();
      if (storage != null) {
        storage.close();
      }
    }
  }

  /// Known once [#settle] has returned.
  public AccessMode mode() {
    return Objects.requireNonNull(mode);
  }

  private static void requireSame(String verb, List<byte[]> wishes) {
    String first = new String(wishes.getFirst(), UTF_8);
    for (int rank = 1; rank < wishes.size(); rank++) {
      String other = new String(wishes.get(rank), UTF_8);
      if (!other.equals(first)) {
        throw new IllegalArgumentException(
            "all ranks must %1$s a file alike: rank %2$d %1$ss %3$s, but rank 0 %1$ss %4$s"
                .formatted(verb, rank, other, first));
      }
    }
  }

  private Map<String, String> hintsOfRankZero() throws IOException {
    Map<String, String> hints = HintText.withEnvironment(mode().hints(), System::getenv);
    if (!Hint.WEFT_FILE_SYSTEM.isSet(hints)) {
      Path folder = path.toAbsolutePath().getParent();
      Path existing = Files.exists(path) || folder == null ? path : folder;
      hints.put(Hint.WEFT_FILE_SYSTEM.key(), FileSystemKind.typeOf(existing));
    }
    return hints;
  }

  private List<String> hostOfEachNode() throws IOException {
    List<byte[]> names =
        agreement.gather("open", () -> comm.processorName().getBytes(UTF_8), all -> all);
    List<String> hosts = new ArrayList<>();
    for (int rank = 0; rank < crew.size(); rank++) {
      if (crew.node(rank) == hosts.size()) {
        hosts.add(new String(names.get(rank), UTF_8));
      }
    }
    return hosts;
  }
}
