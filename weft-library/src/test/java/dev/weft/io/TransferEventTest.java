package dev.weft.io;

import static dev.weft.io.RawFiles.readWrite;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.io.transfer.Io;
import java.io.IOException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransferEventTest {
  @TempDir Path folder;

  @Test
  void eachTransferIsAnEvent() throws IOException {
    Io.Sink<ParallelFile> program =
        file -> {
          file.writeAll(Buf.of(new int[25]));
          file.writeOrdered(Buf.of(new int[5]));
        };
    assertThat(recorded(program)).containsExactly("writeAll 100", "writeOrdered 20");
  }

  @Test
  void callsThatOverlapCountOnlyTheirOwnBytes() throws IOException {
    var begun = new CompletableFuture<Void>();
    var overtaken = new CompletableFuture<Void>();
    var holdingTheFirstWrite =
        Spy.on((call, _, _) -> {
          if (call.equals("write") && begun.complete(null)) {
            overtaken.join();
          }
        });
    Io.Sink<ParallelFile> program =
        file -> {
          FileRequest slow = file.iwriteAt(0, Buf.of(new int[25]));
          begun.join();
          file.writeAt(100, Buf.of(new int[5]));
          overtaken.complete(null);
          slow.await();
        };
    assertThat(recorded(program, holdingTheFirstWrite))
        .containsExactlyInAnyOrder("writeAt 100", "writeAt 20");
  }

  private List<String> recorded(Io.Sink<ParallelFile> program, OpenOption... options)
      throws IOException {
    Path events = folder.resolve("events.jfr");
    try (var recording = new Recording();
        var file = readWrite(Comm.self(), folder.resolve("data"), options)) {
      recording.enable("dev.weft.Transfer");
      recording.start();
      program.accept(file);
      recording.stop();
      recording.dump(events);
    }
    return RecordingFile.readAllEvents(events).stream()
        .map(event -> event.getString("operation") + " " + event.getLong("bytesWritten"))
        .toList();
  }
}
