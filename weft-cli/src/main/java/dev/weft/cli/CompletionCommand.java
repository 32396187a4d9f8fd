package dev.weft.cli;

import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

/// `weft completion`.
@Command(
    name = "completion",
    description = "Print a script that gives bash and zsh tab completion for weft.",
    footer = {"%nExample:", "  source <(weft completion)"})
final class CompletionCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    System.out.print(AutoComplete.bash("weft", Main.commandLine()));
    return 0;
  }
}
