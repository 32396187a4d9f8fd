package dev.weft.netcdf.store;

import dev.weft.io.transfer.Agreement;
import dev.weft.io.transfer.Disk;
import dev.weft.io.transfer.SharedFile;
import dev.weft.netcdf.format.Header;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;

/// Changes the schema of a file that has no gaps, so that a kill at any moment leaves the old file
/// or the new one, whole. Collective.
///
/// The change takes effect in one step that cannot be cut in two: a write within one page of the
/// header, or else the renaming of a finished sibling.
final class Redefinition {
  /// A kill can stop a write between pages, but not inside one.
  private static final int PAGE = 4096;

  private static final String OPERATION = "redefineAll";

  private final SharedFile file;
  private final Agreement agreement;
  private final Header old;
  private final Header next;
  private final Relocation relocation;

  Redefinition(DirectDataset dataset, Header next) {
    this.next = next;
    file = dataset.file();
    agreement = file.agreement();
    old = dataset.header();
    relocation = new Relocation(dataset, next);
  }

  DirectDataset run() throws IOException {
    boolean inPlace =
        !relocation.movesData()
            && agreement.broadcast(
                        OPERATION, () -> {}, () -> new byte[change().fitsAPage() ? 1 : 0])
                    .length
                > 0;
    long length = Math.max(next.fileLength(next.recordCount()), next.size());
    return new DirectDataset(inPlace ? rewriteHeader(length) : rebuild(length), next, length);
  }

  private SharedFile rewriteHeader(long length) throws IOException {
    Disk disk = file.disk();
    agreement.together(OPERATION, () -> relocation.fillNew(file), () -> disk.extend(length));
    if (relocation.addsData()) {
      file.syncAll(); // the header must not reach the disk before the data that it describes
    }
    agreement.together(OPERATION, () -> {}, () -> change().apply(disk));
    return file;
  }

  private SharedFile rebuild(long length) throws IOException {
    Path path = file.disk().path();
    var sibling = new Sibling(path);
    try (sibling) {
      byte[] name =
          agreement.broadcast(
              OPERATION,
              () -> {},
              () -> sibling.create().toString().getBytes(StandardCharsets.UTF_8));
      SharedFile target = file.another(Path.of(new String(name, StandardCharsets.UTF_8)));
      try {
        agreement.together(
            OPERATION,
            () -> relocation.copyTo(target),
            () -> {
              target.disk().write(0, ByteBuffer.wrap(next.encode(next.recordCount())));
              target.disk().extend(length);
            });
        target.syncAll();
        agreement.together(
            OPERATION,
            () -> {},
            () -> {
              file.disk().requireAtItsPath(); // again, since the copy may have taken long
              sibling.replaceOriginal();
            });
      } catch (IOException | RuntimeException e) {
        target.abandon();
        throw e;
      }
      target.disk().movedTo(path);
      file.abandon();
      return target;
    }
  }

  /// On rank 0. A header that shrinks leaves zeros behind it.
  private Change change() throws IOException {
    int size = Math.toIntExact(Math.max(old.size(), next.size()));
    byte[] before = new byte[size];
    file.disk().read(0, ByteBuffer.wrap(before));
    byte[] after = Arrays.copyOf(next.encode(next.recordCount()), size);
    int from = Arrays.mismatch(before, after);
    int to = size;
    while (from >= 0 && before[to - 1] == after[to - 1]) {
      to--;
    }
    return new Change(from < 0 ? ByteBuffer.allocate(0) : ByteBuffer.wrap(after, from, to - from));
  }

  /// The bytes of the header that differ, between the buffer's position and its limit.
  private record Change(ByteBuffer bytes) {
    boolean fitsAPage() {
      return bytes.position() / PAGE >= (bytes.limit() - 1) / PAGE;
    }

    void apply(Disk disk) throws IOException {
      disk.write(bytes.position(), bytes);
    }
  }
}
