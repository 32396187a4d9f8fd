package dev.weft.cli.inspect;

import dev.weft.cli.support.Sizes;
import dev.weft.netcdf.NcDimension;
import dev.weft.netcdf.NcFile;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Schema;
import dev.weft.netcdf.Variable;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Prints a file's layout in the words of `ncoffsets`.
final class OffsetReport {
  private static final int NUMBER_WIDTH = 12;

  /// A listing of every record looks this often whether anyone still reads it.
  private static final int RECORDS_BETWEEN_CHECKS = 4096;

  private final NcFile file;
  private final boolean sizes;
  private final boolean gaps;
  private final boolean everyRecord;
  private final Map<String, Long> gapsBefore = new HashMap<>();

  OffsetReport(NcFile file, boolean sizes, boolean gaps, boolean everyRecord) {
    this.file = file;
    this.sizes = sizes;
    this.gaps = gaps;
    this.everyRecord = everyRecord;
    long end = file.headerSize();
    for (boolean inRecords : new boolean[] {false, true}) {
      for (Variable variable : section(file.variables(), inRecords)) {
        gapsBefore.put(variable.name(), variable.offset() - end);
        end = variable.offset() + Sizes.ofData(variable.definition());
      }
    }
  }

  private static List<Variable> section(List<Variable> variables, boolean inRecords) {
    return variables.stream().filter(each -> each.definition().isRecord() == inRecords).toList();
  }

  private long gapBefore(Variable variable) {
    return gapsBefore.getOrDefault(variable.name(), 0L);
  }

  boolean hasGapsBetweenFixedVariables() {
    return section(file.variables(), false).stream().skip(1).anyMatch(each -> gapBefore(each) > 0);
  }

  void print(List<Variable> variables, PrintWriter out) {
    Schema schema = file.schema();
    out.print(
        """
        netcdf %s {
        // File format: %s
        // Number of dimensions: %s
        // Number of variables: %s
        // Number of global attributes: %s

        file header:
        \tsize   = %s bytes
        \textent = %s bytes
        """
            .formatted(
                file.path(),
                file.format(),
                schema.dimensions().size(),
                schema.variables().size(),
                schema.attributes().size(),
                file.headerSize(),
                file.headerExtent()));
    out.print(schema.dimensions().isEmpty() ? "" : "\ndimensions:\n");
    for (NcDimension dimension : schema.dimensions()) {
      String records = dimension.unlimited() ? " // (" + file.recordCount() + " currently)" : "";
      out.print("\t" + dimension + records + "\n");
    }
    printSection("fixed-size", section(variables, false), out);
    printSection("record", section(variables, true), out);
    out.print("}\n");
    out.flush();
  }

  private void printSection(String kind, List<Variable> variables, PrintWriter out) {
    out.print(variables.isEmpty() ? "" : "\n" + kind + " variables:\n");
    for (Variable variable : variables) {
      printVariable(variable, out);
    }
  }

  private void printVariable(Variable variable, PrintWriter out) {
    NcVariable definition = variable.definition();
    String shape =
        definition.dimensions().stream().map(NcDimension::name).collect(Collectors.joining(", "));
    out.print(
        "\t%-6s %s%s:\n"
            .formatted(
                variable.type().cdlName(),
                variable.name(),
                shape.isEmpty() ? "" : "(" + shape + ")"));
    long bytes = Sizes.ofData(definition);
    boolean inRecords = definition.isRecord();
    long records = inRecords && everyRecord ? file.recordCount() : 1;
    for (long record = 0; record < records; record++) {
      long start = variable.offset() + record * file.recordSize();
      String note = inRecords ? "    (" + ordinal(record) + " record)" : "";
      line("start file offset", start, note, out);
      line("end   file offset", start + bytes, note, out);
      if ((record + 1) % RECORDS_BETWEEN_CHECKS == 0 && out.checkError()) {
        return;
      }
    }
    if (sizes) {
      line("size in bytes    ", bytes, inRecords ? "    (of one record)" : "", out);
    }
    if (gaps) {
      line("gap from prev var", gapBefore(variable), "", out);
    }
  }

  private static void line(String label, long number, String note, PrintWriter out) {
    String digits = Long.toString(number);
    String padding = " ".repeat(Math.max(0, NUMBER_WIDTH - digits.length()));
    out.print("\t       " + label + " =" + padding + digits + note + "\n");
  }

  /// Goes by the last digit alone, "11st" included, so that the output is that of `ncoffsets`.
  private static String ordinal(long n) {
    long digit = n % 10;
    return n + (digit == 1 ? "st" : digit == 2 ? "nd" : digit == 3 ? "rd" : "th");
  }
}
