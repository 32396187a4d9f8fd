package dev.weft.cli;

import dev.weft.cli.bench.BenchCommand;
import dev.weft.cli.bench.PlanCommand;
import dev.weft.cli.copy.CopyCommand;
import dev.weft.cli.diff.DiffCommand;
import dev.weft.cli.dump.DumpCommand;
import dev.weft.cli.gen.GenCommand;
import dev.weft.cli.inspect.CheckCommand;
import dev.weft.cli.inspect.OffsetsCommand;
import dev.weft.cli.plot.PlotCommand;
import dev.weft.cli.recover.RecoverCommand;
import dev.weft.cli.run.RunCommand;
import dev.weft.cli.support.Errors;
import dev.weft.cli.support.Launcher;
import dev.weft.cli.support.Names;
import dev.weft.cli.support.Reporting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.UnmatchedArgumentException;

/// The `weft` command: finds the subcommand, and gives each one the same help and error handling.
@Command(
    name = "weft",
    synopsisSubcommandLabel = "COMMAND",
    description = "Parallel I/O for the JVM, and tools for classic netCDF files.",
    footer = "%nRun 'weft COMMAND --help' for a command's options and an example.")
public final class Main {
  private Main() {}

  /// The subcommands, in the order of the help.
  private static Map<String, Class<?>> subcommands() {
    Map<String, Class<?>> commands = new LinkedHashMap<>();
    commands.put("run", RunCommand.class);
    commands.put("dump", DumpCommand.class);
    commands.put("gen", GenCommand.class);
    commands.put("copy", CopyCommand.class);
    commands.put("diff", DiffCommand.class);
    commands.put("check", CheckCommand.class);
    commands.put("offsets", OffsetsCommand.class);
    commands.put("plan", PlanCommand.class);
    commands.put("recover", RecoverCommand.class);
    commands.put("plot", PlotCommand.class);
    commands.put("bench", BenchCommand.class);
    commands.put("completion", CompletionCommand.class);
    return commands;
  }

  /// Runs the command and exits with its status.
  public static void main(String[] args) {
    int status = execute(args);
    // A user's program answers for its own output and status.
    boolean program = args.length > 0 && args[0].equals("run");
    try {
      if (!program) {
        Reporting.requireStandardOutputWhole();
      }
    } catch (IOException e) {
      System.err.println("weft: " + e.getMessage());
      status = ExitCode.USAGE;
    }
    // Exiting sets up a logger, which takes a tenth of a short command's time.
    // Only a user's program can leave threads running.
    if (status != 0 || program) {
      System.exit(status);
    }
  }

  /// Runs the command in this JVM and returns its exit status.
  public static int execute(String... args) {
    Callable<Integer> plain = PlainCall.of(args);
    if (plain == null) {
      return commandLine(args).execute(args);
    }
    try {
      return plain.call();
    } catch (Exception | OutOfMemoryError e) {
      return Errors.report(commandLine(args).parseArgs(args).subcommand().commandSpec(), e);
    }
  }

  /// The parser for `args`. Reflection over a command is slow, so it holds only the one that `args`
  /// names, or all of them if there is none.
  public static CommandLine commandLine(String... args) {
    Map<String, Class<?>> commands = subcommands();
    if (args.length > 0 && commands.containsKey(args[0])) {
      commands = Map.of(args[0], commands.get(args[0]));
    }
    CommandLine weft = withHelp(new CommandLine(new Main()));
    weft.getCommandSpec()
        .version("weft " + version())
        .addOption(
            OptionSpec.builder("-V", "--version")
                .versionHelp(true)
                .description("Print the version.")
                .build());
    commands.forEach((name, type) -> weft.addSubcommand(name, withHelp(new CommandLine(type))));
    // A path would drop the slash that says that it names a folder.
    return weft.registerConverter(
            Path.class, name -> Path.of(name.endsWith("/") ? name + "." : name))
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionStrategy(Main::dispatch)
        .setParameterExceptionHandler((failure, _) -> reportMisuse(failure))
        .setExecutionExceptionHandler(
            (failure, command, _) -> Errors.report(command.getCommandSpec(), failure));
  }

  private static CommandLine withHelp(CommandLine command) {
    CommandSpec spec = command.getCommandSpec();
    if (spec.findOption("--help") == null) {
      // Some commands inherit another meaning of -h from the tool that they stand in for.
      String[] names =
          spec.findOption('h') == null ? new String[] {"-h", "--help"} : new String[] {"--help"};
      spec.addOption(
          OptionSpec.builder(names).usageHelp(true).description("Print this help.").build());
    }
    return command;
  }

  private static int dispatch(ParseResult parsed) {
    ParseResult last = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
    CommandLine command = last.commandSpec().commandLine();
    boolean asksForText = last.isUsageHelpRequested() || last.isVersionHelpRequested();
    if ((asksForText || !parsed.hasSubcommand()) && !Launcher.isFirstProcess()) {
      return ExitCode.OK;
    }
    if (!asksForText && !parsed.hasSubcommand()) {
      command.usage(command.getErr());
      return ExitCode.USAGE;
    }
    try {
      return new RunLast().execute(parsed);
    } catch (OutOfMemoryError e) {
      return Errors.report(last.commandSpec(), e);
    }
  }

  private static int reportMisuse(ParameterException failure) {
    if (!Launcher.isFirstProcess()) {
      // All processes have the same arguments. A failing status here would make the launcher kill
      // the first one before it has spoken.
      return ExitCode.OK;
    }
    CommandSpec spec = failure.getCommandLine().getCommandSpec();
    String message = Errors.describe(failure);
    if (failure instanceof UnmatchedArgumentException unmatched
        && spec.parent() == null
        && !unmatched.isUnknownOption()) {
      String name = unmatched.getUnmatched().getFirst();
      message = Names.unknown("command", name, subcommands().keySet());
    }
    String command = spec.qualifiedName();
    failure
        .getCommandLine()
        .getErr()
        .printf("%s: %s (see '%s --help')%n", command, message, command);
    return spec.exitCodeOnInvalidInput();
  }

  private static String version() {
    return Objects.requireNonNullElse(
        Main.class.getPackage().getImplementationVersion(), "(not packaged)");
  }
}
