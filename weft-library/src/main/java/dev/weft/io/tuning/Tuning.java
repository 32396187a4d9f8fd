package dev.weft.io.tuning;

import static dev.weft.io.tuning.Hint.AUTOMATIC;
import static dev.weft.io.tuning.Hint.DISABLE;
import static dev.weft.io.tuning.Hint.ENABLE;

import dev.weft.io.plan.Realms;
import dev.weft.io.storage.FileSystemKind;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/// The settings of an open file: the hints, with defaults for its file system and its ranks. Equal
/// on all ranks, and immutable.
public final class Tuning {
  /// A hint that can be forced either way.
  public enum Choice {
    ENABLE,
    DISABLE,
    AUTOMATIC;

    static Choice of(Hint hint, Map<String, String> hints, Choice otherwise) {
      return hint.is(hints, Hint.ENABLE)
          ? ENABLE
          : hint.is(hints, Hint.DISABLE) ? DISABLE : otherwise;
    }

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /// Fits the L2 cache beside the data that fills it.
  private static final long LOCAL_WINDOW = 256 << 10;

  /// A multiple of the usual stripe and block sizes, and long enough to hide a network's latency.
  private static final long NETWORK_WINDOW = 4 << 20;

  /// How far a window may grow for memory that is best copied in large tiles.
  private static final long WIDEST_WINDOW = 16 << 20;

  /// Persistent realms come from the first call, which may be a few bytes and followed by huge
  /// ones.
  private static final long LEAST_PERSISTENT_REALM = 64 << 10;

  /// Up to this many ranks, telling every aggregator costs less than counting who will.
  private static final int FEW_RANKS = 8;

  private final Map<String, String> hints;
  private final FileSystemKind fileSystem;
  private final int[] aggregators;
  private final long window;
  private final long readWindow;
  private final long writeWindow;
  private final Choice collectiveReads;
  private final Choice collectiveWrites;
  private final Choice readSieving;
  private final Choice writeSieving;
  private final long sievingThreshold;
  private final boolean messages;
  private final boolean forcedMessages;
  private final boolean allToAll;
  private final boolean persistent;
  private final boolean spansNodes;
  private final boolean mapsMemory;

  /// `hints` must name the file system.
  public Tuning(Map<String, String> hints, Placement placement) {
    this.hints = hints;
    fileSystem = FileSystemKind.named(Hint.WEFT_FILE_SYSTEM.text(hints, ""));
    aggregators = placement.aggregators(hints, fileSystem.local());
    long usual = fileSystem.local() ? LOCAL_WINDOW : NETWORK_WINDOW;
    long stripe = Math.min(Hint.STRIPING_UNIT.positive(hints, usual), WIDEST_WINDOW);
    window = Hint.CB_BUFFER_SIZE.number(hints, Math.ceilDiv(usual, stripe) * stripe);
    readWindow = Hint.IND_RD_BUFFER_SIZE.number(hints, usual);
    writeWindow = Hint.IND_WR_BUFFER_SIZE.number(hints, usual);
    persistent = Hint.ROMIO_CB_PFR.is(hints, ENABLE);
    boolean always = persistent || Hint.ROMIO_NO_INDEP_RW.is(hints, "true");
    collectiveReads =
        always ? Choice.ENABLE : Choice.of(Hint.ROMIO_CB_READ, hints, Choice.AUTOMATIC);
    collectiveWrites =
        always ? Choice.ENABLE : Choice.of(Hint.ROMIO_CB_WRITE, hints, Choice.AUTOMATIC);
    readSieving = Choice.of(Hint.ROMIO_DS_READ, hints, Choice.AUTOMATIC);
    writeSieving = Choice.of(Hint.ROMIO_DS_WRITE, hints, Choice.AUTOMATIC);
    sievingThreshold = Hint.ROMIO_CB_DS_THRESHOLD.number(hints, 0);
    spansNodes =
        IntStream.range(0, placement.ranks())
            .anyMatch(rank -> placement.node().applyAsInt(rank) > 0);
    forcedMessages = Hint.WEFT_MESSAGES.is(hints, ENABLE);
    messages = forcedMessages || !placement.threads();
    mapsMemory = messages && !forcedMessages && !spansNodes && placement.ranks() > 1;
    Choice toAll = Choice.of(Hint.ROMIO_CB_ALLTOALL, hints, Choice.AUTOMATIC);
    allToAll = toAll == Choice.AUTOMATIC ? placement.ranks() <= FEW_RANKS : toAll == Choice.ENABLE;
  }

  /// The hints that were given, and the defaults that were chosen for the others.
  public SortedMap<String, String> inEffect() {
    SortedMap<String, String> all = new TreeMap<>(hints);
    all.put(Hint.CB_BUFFER_SIZE.key(), Long.toString(window));
    all.put(Hint.CB_NODES.key(), Integer.toString(aggregators.length));
    all.put(Hint.IND_RD_BUFFER_SIZE.key(), Long.toString(readWindow));
    all.put(Hint.IND_WR_BUFFER_SIZE.key(), Long.toString(writeWindow));
    all.put(Hint.ROMIO_CB_READ.key(), collectiveReads.word());
    all.put(Hint.ROMIO_CB_WRITE.key(), collectiveWrites.word());
    all.put(Hint.ROMIO_DS_READ.key(), readSieving.word());
    all.put(Hint.ROMIO_DS_WRITE.key(), writeSieving.word());
    all.put(Hint.ROMIO_CB_ALLTOALL.key(), allToAll ? ENABLE : DISABLE);
    all.put(Hint.WEFT_MESSAGES.key(), forcedMessages ? ENABLE : AUTOMATIC);
    return all;
  }

  /// The hints that were given.
  public Map<String, String> hints() {
    return hints;
  }

  public FileSystemKind fileSystem() {
    return fileSystem;
  }

  public int aggregatorCount() {
    return aggregators.length;
  }

  /// The rank that serves a realm.
  public int aggregator(int realm) {
    return aggregators[realm];
  }

  /// The realm that a rank serves, or -1.
  public int realmOf(int rank) {
    for (int realm = 0; realm < aggregators.length; realm++) {
      if (aggregators[realm] == rank) {
        return realm;
      }
    }
    return -1;
  }

  /// An aggregator's window, for memory that would like windows of `wish` bytes.
  public long collectiveWindow(long wish) {
    return widened(window, Hint.CB_BUFFER_SIZE, wish);
  }

  /// The window of a rank that moves its own bytes.
  public long independentWindow(boolean writing, long wish) {
    return writing
        ? widened(writeWindow, Hint.IND_WR_BUFFER_SIZE, wish)
        : widened(readWindow, Hint.IND_RD_BUFFER_SIZE, wish);
  }

  /// Whether collective calls go through aggregators.
  public Choice aggregation(boolean writing) {
    return writing ? collectiveWrites : collectiveReads;
  }

  /// Whether a window with holes is moved as a whole. `percent` of it is data.
  public Choice sieving(boolean writing, long percent) {
    return percent < sievingThreshold ? Choice.DISABLE : writing ? writeSieving : readSieving;
  }

  /// Whether holes are bridged by reading and writing back, for which every write needs a lock.
  public boolean rewritesHoles() {
    return writeSieving != Choice.DISABLE && !fileSystem.local();
  }

  /// Whether data travels between ranks as messages.
  public boolean messages() {
    return messages;
  }

  /// Whether the ranks are processes that may pass their messages through memory that they map.
  public boolean mapsMemory() {
    return mapsMemory;
  }

  public boolean spansNodes() {
    return spansNodes;
  }

  /// Whether reading a little too much is cheaper than getting the rest from another rank.
  public boolean cheapReads() {
    return fileSystem.local() && !forcedMessages;
  }

  /// Whether every rank sends its layouts to every aggregator, even when it has none for it.
  public boolean allToAll() {
    return allToAll;
  }

  /// Whether the first collective call's realms stay until the file is closed.
  public boolean persistentRealms() {
    return persistent;
  }

  public boolean realmsNeedFileSize() {
    return Hint.ROMIO_CB_FR_TYPE.number(hints, 0) == -1;
  }

  /// The realms for a call that spans `[low, high)`.
  public Realms realms(long low, long high, long fileSize, long window) {
    int count = aggregators.length;
    boolean repeating =
        Hint.ROMIO_CB_PFR.isSet(hints)
            ? !Hint.ROMIO_CB_PFR.is(hints, DISABLE)
            : Hint.ROMIO_CB_FR_TYPE.isSet(hints) || Hint.ROMIO_CB_FR_ALIGNMENT.isSet(hints);
    if (!repeating && fileSystem == FileSystemKind.LUSTRE) {
      return Realms.repeating(count, 0, Hint.STRIPING_UNIT.positive(hints, window), 1);
    }
    if (!repeating) {
      long minimum = Hint.ROMIO_MIN_FDOMAIN_SIZE.number(hints, 0);
      long aligned = (high - low) / count >= window && minimum == 0 ? window : 1;
      return Realms.domains(count, low, high, minimum, Hint.STRIPING_UNIT.positive(hints, aligned));
    }
    long type = Hint.ROMIO_CB_FR_TYPE.number(hints, 0);
    long alignment = Hint.ROMIO_CB_FR_ALIGNMENT.positive(hints, 1);
    if (type > 0) {
      return Realms.repeating(count, 0, type, alignment);
    }
    long size = Math.ceilDiv(type == 0 ? high - low : Math.max(fileSize, high), count);
    return persistent
        ? Realms.repeating(
            count, 0, Math.max(size, Math.min(window, LEAST_PERSISTENT_REALM)), alignment)
        : Realms.repeating(count, type == 0 ? low : 0, size, alignment);
  }

  private long widened(long usual, Hint hint, long wish) {
    return wish <= usual || hint.isSet(hints)
        ? usual
        : Math.ceilDiv(Math.min(wish, WIDEST_WINDOW), usual) * usual;
  }
}
