package dev.weft.io;

import dev.weft.io.storage.Locks;
import dev.weft.io.storage.Storage;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Consumer;

/// Storage that passes every call on, for tests to override. [#before] sees those that can fail.
public class ForwardingStorage implements Storage {
  private final Storage delegate;

  public ForwardingStorage(Storage delegate) {
    this.delegate = delegate;
  }

  protected void before(String call, long offset, long length) throws IOException {}

  @Override
  public int read(long offset, ByteBuffer into) throws IOException {
    before("read", offset, into.remaining());
    return delegate.read(offset, into);
  }

  @Override
  public int write(long offset, ByteBuffer from) throws IOException {
    before("write", offset, from.remaining());
    return delegate.write(offset, from);
  }

  @Override
  public boolean edit(long offset, long length, Consumer<MemorySegment> editor) throws IOException {
    before("write", offset, length);
    return delegate.edit(offset, length, editor);
  }

  @Override
  public long size() throws IOException {
    before("size", 0, 0);
    return delegate.size();
  }

  @Override
  public void truncate(long size) throws IOException {
    before("truncate", size, 0);
    delegate.truncate(size);
  }

  @Override
  public boolean reserve(long offset, long length) {
    return delegate.reserve(offset, length);
  }

  @Override
  public void sync() throws IOException {
    before("sync", 0, 0);
    delegate.sync();
  }

  @Override
  public void movedTo(Path path) {
    delegate.movedTo(path);
  }

  @Override
  public boolean replaced() {
    return delegate.replaced();
  }

  @Override
  public Locks locks() {
    return delegate.locks();
  }

  @Override
  public void close() throws IOException {
    delegate.close();
  }
}
