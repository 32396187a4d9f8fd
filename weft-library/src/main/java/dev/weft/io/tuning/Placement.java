package dev.weft.io.tuning;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;

/// Where a file's ranks run, and which of them make good aggregators.
///
/// @param node each rank's node; node numbers are dense, from 0
/// @param hosts each node's name, or nothing unless [#needsHosts]
public record Placement(int ranks, IntUnaryOperator node, List<String> hosts, boolean threads) {
  /// Writers beyond this gain nothing on one machine's page cache.
  private static final int LOCAL_PROCESSES = 8;

  /// Whether the hints choose aggregators by host name.
  public static boolean needsHosts(Map<String, String> hints) {
    return Hint.CB_CONFIG_LIST.isSet(hints)
        && quotas(hints).stream().anyMatch(quota -> !quota.host().equals(HostQuota.ANY));
  }

  /// The aggregators' ranks. The first few are on different nodes, and those of a node are spread
  /// evenly over its ranks.
  int[] aggregators(Map<String, String> hints, boolean localDisk) {
    List<List<Integer>> members = members();
    int nodes = members.size();
    long wanted = Hint.CB_NODES.number(hints, Integer.MAX_VALUE);
    int[] quota = new int[nodes];
    if (Hint.CB_CONFIG_LIST.isSet(hints)) {
      applyList(hints, quota);
    } else {
      int usual =
          threads ? Runtime.getRuntime().availableProcessors() : localDisk ? LOCAL_PROCESSES : 1;
      long each = Hint.CB_NODES.isSet(hints) ? Math.ceilDiv(wanted, nodes) : usual;
      Arrays.fill(quota, (int) Hint.NC_NUM_AGGRS_PER_NODE.positive(hints, each));
    }
    int[] chosen = new int[(int) Math.min(wanted, ranks)];
    int count = 0;
    for (int turn = 0, before = -1; count > before; turn++) {
      before = count;
      for (int n = 0; n < nodes && count < chosen.length; n++) {
        List<Integer> here = members.get(n);
        int share = Math.min(quota[n], here.size());
        if (turn < share) {
          chosen[count++] = here.get((int) ((long) turn * here.size() / share));
        }
      }
    }
    if (count == 0) {
      throw new IllegalArgumentException(
          "hint cb_config_list: '%s' leaves no aggregator%s"
              .formatted(
                  Hint.CB_CONFIG_LIST.text(hints, ""),
                  hosts.isEmpty() ? "" : " on the hosts " + hosts));
    }
    return Arrays.copyOf(chosen, evenOverStripes(count, hints));
  }

  /// With a multiple or a divisor of the stripe count, each storage target has fixed writers.
  private static int evenOverStripes(int count, Map<String, String> hints) {
    int targets = (int) Hint.STRIPING_FACTOR.positive(hints, 1);
    if (count >= targets) {
      return count - count % targets;
    }
    int divisor = count;
    while (targets % divisor != 0) {
      divisor--;
    }
    return divisor;
  }

  /// The first item that names a node decides for it; `*` decides for the rest.
  private void applyList(Map<String, String> hints, int[] quota) {
    for (int n = 0; n < quota.length; n++) {
      String host = hosts.isEmpty() ? HostQuota.ANY : hosts.get(n);
      for (String name : List.of(HostQuota.ANY, host)) {
        for (HostQuota item : quotas(hints).reversed()) {
          quota[n] = item.host().equals(name) ? item.ranks() : quota[n];
        }
      }
    }
  }

  private List<List<Integer>> members() {
    List<List<Integer>> members = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      int n = node.applyAsInt(rank);
      while (members.size() <= n) {
        members.add(new ArrayList<>());
      }
      members.get(n).add(rank);
    }
    return members;
  }

  private static List<HostQuota> quotas(Map<String, String> hints) {
    return Objects.requireNonNull(HostQuota.parse(Hint.CB_CONFIG_LIST.text(hints, "")));
  }
}
