package dev.weft.io.transfer;

import dev.weft.io.transfer.Meter.Count;
import java.io.IOException;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;

/// The flight recorder's view of one read or write on one rank.
@Name("dev.weft.Transfer")
@Label("File Transfer")
@Category("Weft")
@Description("One rank's part in one read or write")
final class TransferEvent extends Event {
  @Label("Path")
  String path = "";

  @Label("Operation")
  String operation = "";

  @Label("Rank")
  int rank;

  @Label("Bytes Read")
  @DataAmount
  long bytesRead;

  @Label("Bytes Written")
  @DataAmount
  long bytesWritten;

  @Label("System Calls")
  long systemCalls;

  @Label("Plan")
  @Timespan
  long plan;

  @Label("Exchange")
  @Timespan
  long exchange;

  @Label("Copy")
  @Timespan
  long copy;

  @Label("I/O")
  @Timespan
  long io;

  @Label("Waiting")
  @Timespan
  long waiting;

  /// Runs a transfer, and records what it added to the file's meter.
  static <T> T record(SharedFile file, String operation, Io.Source<T> transfer) throws IOException {
    var event = new TransferEvent();
    var own = new Meter();
    event.begin();
    try {
      return file.meter().itemise(own, transfer);
    } finally {
      event.take(own);
      event.path = file.disk().path().toString();
      event.operation = operation;
      event.rank = file.crew().rank();
      event.commit();
    }
  }

  private void take(Meter meter) {
    bytesRead = meter.get(Count.BYTES_READ);
    bytesWritten = meter.get(Count.BYTES_WRITTEN);
    systemCalls = meter.get(Count.READ_CALLS) + meter.get(Count.WRITE_CALLS);
    plan = meter.get(Count.PLAN_TIME);
    exchange = meter.get(Count.EXCHANGE_TIME);
    copy = meter.get(Count.COPY_TIME);
    io = meter.get(Count.IO_TIME);
    waiting = meter.get(Count.WAIT_TIME);
  }
}
