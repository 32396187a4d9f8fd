package dev.weft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.weft.testing.Outside;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Javadoc's own check for missing comments also wants a tag for every parameter, so the build
/// turns it off and this test stands in.
class JavadocTest {
  @Test
  void allThatIsExportedHasAComment() throws IOException {
    List<Path> sources = new ArrayList<>();
    for (String name : Library.exports()) {
      Path folder = Outside.root().resolve("weft-library/src/main/java", name.replace('.', '/'));
      try (Stream<Path> files = Files.list(folder)) {
        files.filter(Files::isRegularFile).forEach(sources::add);
      }
    }
    assertThat(uncommented(sources)).isEmpty();
  }

  @Test
  void findsWhatHasNone(@TempDir Path folder) throws IOException {
    String source =
        """
        /// Said.
        public interface A {
          void unsaid();
          enum B { UNSAID; void hidden() {} }
        }
        """;
    assertThat(uncommented(List.of(Files.writeString(folder.resolve("A.java"), source))))
        .containsExactly("A.unsaid", "A.B", "A.B.UNSAID");
  }

  private static List<String> uncommented(List<Path> sources) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
      var units = files.getJavaFileObjectsFromPaths(sources);
      var task = (JavacTask) compiler.getTask(null, files, null, null, null, units);
      List<String> missing = new ArrayList<>();
      for (CompilationUnitTree unit : task.parse()) {
        for (Tree type : unit.getTypeDecls()) {
          visit(Trees.instance(task), new TreePath(new TreePath(unit), type), "", missing);
        }
      }
      return missing;
    }
  }

  private static void visit(Trees trees, TreePath path, String owner, List<String> missing) {
    String name =
        switch (path.getLeaf()) {
          case ClassTree t when isExported(path, t.getModifiers()) -> owner + t.getSimpleName();
          case MethodTree t when isExported(path, t.getModifiers()) -> owner + t.getName();
          case VariableTree t when isExported(path, t.getModifiers()) -> owner + t.getName();
          default -> "";
        };
    if (name.isEmpty()) {
      return;
    }
    if (trees.getDocComment(path) == null) {
      missing.add(name);
    }
    if (path.getLeaf() instanceof ClassTree type) {
      for (Tree member : type.getMembers()) {
        visit(trees, new TreePath(path, member), name + ".", missing);
      }
    }
  }

  /// An overriding method inherits its comment.
  private static boolean isExported(TreePath path, ModifiersTree modifiers) {
    Set<Modifier> flags = modifiers.getFlags();
    boolean inInterface = path.getParentPath().getLeaf().getKind() == Tree.Kind.INTERFACE;
    return !modifiers.toString().contains("@Override")
        && (flags.contains(Modifier.PUBLIC)
            || flags.contains(Modifier.PROTECTED)
            || (inInterface && !flags.contains(Modifier.PRIVATE)));
  }
}
