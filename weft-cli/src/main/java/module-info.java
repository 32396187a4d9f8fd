// The `weft` command. The module is open because picocli fills in the commands' fields.
open module dev.weft.cli {
  requires dev.weft;
  requires info.picocli;
  requires jdk.compiler;
  requires static org.jspecify;
}
