package dev.weft.io;

import dev.weft.io.tuning.Hint;
import dev.weft.io.tuning.HintText;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Settings for a file, given as an option when it is opened. They change how data moves, never
/// what the file holds. Immutable.
///
/// Each method stands for one of ROMIO's or PnetCDF's keys, which [#parse] and [#with] take too. A
/// bad value throws an [IllegalArgumentException] that names the key. An unknown key is ignored.
///
/// ```java
/// Hints hints = Hints.none().withAggregators(4).withWindow(16 << 20);
/// ```
public final class Hints implements OpenOption {
  private static final Hints NONE = new Hints(new TreeMap<>());

  private final SortedMap<String, String> values;

  private Hints(SortedMap<String, String> values) {
    this.values = Collections.unmodifiableSortedMap(values);
  }

  /// Returns the hints that leave everything to Weft.
  public static Hints none() {
    return NONE;
  }

  /// Returns the hints with these keys and values.
  public static Hints of(Map<String, String> values) {
    SortedMap<String, String> checked = new TreeMap<>();
    values.forEach((key, value) -> HintText.put(checked, key, value));
    return new Hints(checked);
  }

  /// Parses `key=value;key=value`, the form of `PNETCDF_HINTS`.
  public static Hints parse(String text) {
    return new Hints(HintText.parseList(text));
  }

  /// Returns these hints with one more, or with another value for it.
  public Hints with(String key, String value) {
    SortedMap<String, String> more = new TreeMap<>(values);
    HintText.put(more, key, value);
    return new Hints(more);
  }

  /// Sets how many bytes of the file an aggregator holds at a time (`cb_buffer_size`).
  public Hints withWindow(long bytes) {
    return set(Hint.CB_BUFFER_SIZE, bytes);
  }

  /// Sets the most ranks that do the I/O of a collective call (`cb_nodes`).
  public Hints withAggregators(int count) {
    return set(Hint.CB_NODES, count);
  }

  /// Sets the most aggregators on each node (`cb_config_list`).
  public Hints withAggregatorsPerNode(int count) {
    return set(Hint.CB_CONFIG_LIST, "*:" + count);
  }

  /// Sends all collective calls through aggregators, or none (`romio_cb_read`, `romio_cb_write`).
  public Hints withAggregation(boolean always) {
    return set(Hint.ROMIO_CB_READ, word(always)).set(Hint.ROMIO_CB_WRITE, word(always));
  }

  /// Makes thread ranks exchange messages, as processes do (`weft_messages`).
  public Hints withMessages() {
    return set(Hint.WEFT_MESSAGES, Hint.ENABLE);
  }

  /// Has each rank address all aggregators, or only those that it needs (`romio_cb_alltoall`).
  public Hints withAllToAll(boolean all) {
    return set(Hint.ROMIO_CB_ALLTOALL, word(all));
  }

  /// Gives no aggregator less than this much of a call (`romio_min_fdomain_size`).
  public Hints withMinimumRealm(long bytes) {
    return set(Hint.ROMIO_MIN_FDOMAIN_SIZE, bytes);
  }

  /// Makes realms meet at multiples of the file system's stripe size (`striping_unit`).
  public Hints withStripe(long bytes) {
    return set(Hint.STRIPING_UNIT, bytes);
  }

  /// Deals the file out to the aggregators in blocks of this size (`romio_cb_fr_type`).
  public Hints withRealmSize(long bytes) {
    if (bytes < 1) {
      throw new IllegalArgumentException("hint romio_cb_fr_type: a realm of " + bytes + " bytes");
    }
    return set(Hint.ROMIO_CB_FR_TYPE, bytes);
  }

  /// Divides the whole file among the aggregators, not only what a call spans (`romio_cb_fr_type`).
  public Hints withRealmsByFileSize() {
    return set(Hint.ROMIO_CB_FR_TYPE, -1);
  }

  /// Keeps the first collective call's realms until the file is closed (`romio_cb_pfr`).
  public Hints withPersistentRealms() {
    return set(Hint.ROMIO_CB_PFR, Hint.ENABLE);
  }

  /// Always or never moves a range with gaps as a whole (`romio_ds_read`, `romio_ds_write`).
  public Hints withSieving(boolean always) {
    return set(Hint.ROMIO_DS_READ, word(always)).set(Hint.ROMIO_DS_WRITE, word(always));
  }

  /// Sets the window of independent calls (`ind_rd_buffer_size`, `ind_wr_buffer_size`).
  public Hints withIndependentWindow(long bytes) {
    return set(Hint.IND_RD_BUFFER_SIZE, bytes).set(Hint.IND_WR_BUFFER_SIZE, bytes);
  }

  /// Leaves room for a netCDF header to grow (`weft_header_room`).
  public Hints withHeaderRoom(long bytes) {
    return set(Hint.WEFT_HEADER_ROOM, bytes);
  }

  /// Leaves room for more fixed variables before the records (`weft_fixed_room`).
  public Hints withFixedRoom(long bytes) {
    return set(Hint.WEFT_FIXED_ROOM, bytes);
  }

  /// Starts a netCDF file's data and its records at multiples of these (`nc_var_align_size`,
  /// `nc_record_align_size`).
  public Hints withAlignment(long data, long records) {
    return set(Hint.NC_VAR_ALIGN_SIZE, data).set(Hint.NC_RECORD_ALIGN_SIZE, records);
  }

  /// Sends netCDF writes through logs in `folder` (`nc_burst_buf`, `nc_burst_buf_dirname`).
  public Hints withBurstBuffer(Path folder) {
    return set(Hint.NC_BURST_BUF, Hint.ENABLE).set(Hint.NC_BURST_BUF_DIRNAME, folder);
  }

  /// Returns the value of a key, if it is set. Sizes are plain numbers of bytes.
  public Optional<String> get(String key) {
    return Optional.ofNullable(values.get(key));
  }

  /// Returns all keys and values, in the order of the keys.
  public Map<String, String> asMap() {
    return values;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Hints that && values.equals(that.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  /// Returns `key=value;key=value`.
  @Override
  public String toString() {
    return values.entrySet().stream().map(Object::toString).collect(Collectors.joining(";"));
  }

  private Hints set(Hint hint, Object value) {
    return with(hint.key(), value.toString());
  }

  private static String word(boolean on) {
    return on ? Hint.ENABLE : Hint.DISABLE;
  }
}
