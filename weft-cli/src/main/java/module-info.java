// The `weft` command. The module is open because picocli fills in the commands' fields.
@SuppressWarnings("requires-automatic") // JFreeChart has no module descriptor.
open module dev.weft.cli {
  requires dev.weft;
  requires info.picocli;
  requires java.desktop;
  requires jdk.compiler;
  requires org.jfree.jfreechart;
  requires static org.jspecify;
}
