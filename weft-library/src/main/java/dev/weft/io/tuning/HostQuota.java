package dev.weft.io.tuning;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One item of `cb_config_list`: at most `ranks` aggregators on `host`, which may be `*`.
record HostQuota(String host, int ranks) {
  static final String ANY = "*";

  /// Returns null if `list` is malformed.
  static @Nullable List<HostQuota> parse(String list) {
    List<HostQuota> quotas = new ArrayList<>();
    for (String item : list.split(",", -1)) {
      int colon = item.lastIndexOf(':');
      String host = (colon < 0 ? item : item.substring(0, colon)).strip();
      String count = colon < 0 ? "1" : item.substring(colon + 1).strip();
      try {
        int ranks = count.equals(ANY) ? Integer.MAX_VALUE : Integer.parseInt(count);
        if (host.isEmpty() || ranks < 0) {
          return null;
        }
        quotas.add(new HostQuota(host, ranks));
      } catch (NumberFormatException _) {
        return null;
      }
    }
    return quotas;
  }
}
