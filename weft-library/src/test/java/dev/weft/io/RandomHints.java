package dev.weft.io;

import java.util.List;
import java.util.Random;

/// Hints that send small test files down every path, in many rounds.
public final class RandomHints {
  private static final List<List<String>> CHOICES =
      List.of(
          List.of("weft_messages", "enable", "enable"),
          List.of("cb_buffer_size", "1", "7", "16", "50", "256", "4096"),
          List.of("cb_nodes", "1", "2", "3", "5", "17"),
          List.of("romio_cb_write", "enable", "enable", "disable"),
          List.of("romio_cb_read", "enable", "enable", "disable"),
          List.of("romio_ds_write", "enable", "disable"),
          List.of("romio_ds_read", "enable", "disable"),
          List.of("ind_rd_buffer_size", "3", "64", "1000"),
          List.of("ind_wr_buffer_size", "3", "64", "1000"),
          List.of("romio_cb_alltoall", "enable", "disable"));

  private static final List<List<String>> RARE_CHOICES =
      List.of(
          List.of("striping_unit", "8", "60", "512"),
          List.of("romio_min_fdomain_size", "40", "400"),
          List.of("romio_cb_pfr", "enable", "automatic"),
          List.of("romio_cb_fr_type", "0", "-1", "5", "96"),
          List.of("romio_cb_fr_alignment", "4", "100"),
          List.of("romio_cb_ds_threshold", "50"),
          List.of("cb_config_list", "*:1", "*:4", "*:*"),
          List.of("weft_file_system", "nfs", "lustre", "gpfs"));

  private RandomHints() {}

  public static Hints of(Random random) {
    if (random.nextInt(6) == 0) {
      return Hints.none();
    }
    return pick(pick(Hints.none(), CHOICES, 0.55, random), RARE_CHOICES, 0.15, random);
  }

  private static Hints pick(Hints hints, List<List<String>> choices, double chance, Random random) {
    for (List<String> choice : choices) {
      if (random.nextDouble() < chance) {
        hints = hints.with(choice.getFirst(), choice.get(1 + random.nextInt(choice.size() - 1)));
      }
    }
    return hints;
  }
}
