package dev.weft.io;

import dev.weft.comm.engine.Lane;
import dev.weft.io.transfer.Io;
import dev.weft.io.transfer.SharedFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// Runs one rank's nonblocking calls on a file. Collective calls have a worker of their own, since
/// they wait for other ranks and must not hold up the independent ones.
final class Background {
  private final SharedFile file;
  private final Lane collectives;
  private final Lane independents;
  private final Set<FileRequest> unawaited = ConcurrentHashMap.newKeySet();

  Background(SharedFile file) {
    this.file = file;
    collectives = file.crew().lane("collective file calls");
    independents = file.crew().lane("independent file calls");
  }

  FileRequest start(String operation, boolean collective, Io.Source<Long> transfer) {
    Lane lane = collective ? collectives : independents;
    var request =
        new FileRequest(lane.submit(operation + " on " + file.disk().path(), transfer::get), this);
    unawaited.add(request);
    return request;
  }

  void awaited(FileRequest request) {
    unawaited.remove(request);
  }

  /// A blocking collective call takes its turn after those that were started before it.
  void finishCollectives() {
    if (!unawaited.isEmpty()) {
      collectives.drain();
    }
  }

  void finishAll() {
    finishCollectives();
    independents.drain();
  }

  /// Closes the file once all calls have finished, but does not wait for other ranks.
  void closeFile() throws IOException {
    independents.drain();
    independents.close();
    if (unawaited.isEmpty()) {
      collectives.close();
      file.close();
      return;
    }
    collectives.closeAfter(() -> {
      try {
        file.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    });
    throw new IllegalStateException(
        "%s was closed before %d of its requests were awaited (rank %d)"
            .formatted(file.disk().path(), unawaited.size(), file.crew().rank()));
  }
}
