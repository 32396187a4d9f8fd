package dev.weft.cli.bench;

import static java.nio.file.StandardOpenOption.CREATE;

import dev.weft.comm.Comm;
import dev.weft.datatype.Buf;
import dev.weft.io.ParallelFile;
import dev.weft.netcdf.Batch;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.Schema;
import dev.weft.netcdf.Selection;
import dev.weft.netcdf.Variable;
import java.io.IOException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Supplier;

/// The calls in which a workload's two passes differ.
enum Direction {
  WRITE,
  READ;

  NcFile open(Comm comm, Path path, Supplier<Schema> schema) throws IOException {
    return this == WRITE ? NcFile.create(comm, path, schema.get()) : NcFile.open(comm, path);
  }

  ParallelFile open(Comm comm, Path path) throws IOException {
    return ParallelFile.open(comm, path, options());
  }

  OpenOption[] options() {
    return this == WRITE
        ? new OpenOption[] {CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE}
        : new OpenOption[] {StandardOpenOption.READ};
  }

  void move(Variable variable, Selection selection, Buf data) throws IOException {
    switch (this) {
      case WRITE -> variable.writeAll(selection, data);
      case READ -> variable.readAll(selection, data);
    }
  }

  void post(Batch batch, Variable variable, Selection selection, Buf data) {
    switch (this) {
      case WRITE -> batch.write(variable, selection, data);
      case READ -> batch.read(variable, selection, data);
    }
  }

  void move(ParallelFile file, Buf data) throws IOException {
    switch (this) {
      case WRITE -> file.writeAll(data);
      case READ -> file.readAll(data);
    }
  }

  void moveOrdered(ParallelFile file, Buf data) throws IOException {
    switch (this) {
      case WRITE -> file.writeOrdered(data);
      case READ -> file.readOrdered(data);
    }
  }
}
