// Copies picocli's jar, with its classes raised from Java 5's format to Java 8's. The JVM's
// ahead-of-time cache takes no class of the older format, and without picocli in it every command
// needs twice as long to start.
//
//   java -cp picocli.jar UpgradePicocli.java OUT.jar

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import picocli.CommandLine;

void main(String[] args) throws IOException, URISyntaxException {
  URL original = CommandLine.class.getProtectionDomain().getCodeSource().getLocation();
  Path copy = Path.of(args[0]);
  Files.copy(Path.of(original.toURI()), copy, StandardCopyOption.REPLACE_EXISTING);
  try (FileSystem jar = FileSystems.newFileSystem(copy);
      Stream<Path> files = Files.list(jar.getPath("picocli"))) {
    for (Path file : files.toList()) {
      Files.write(file, upgrade(Files.readAllBytes(file)));
    }
    Files.writeString(
        jar.getPath("META-INF/NOTICE"),
        "picocli (Apache-2.0), changed by Weft's build: its class files have a newer format.\n");
  }
}

/// Rewriting each method as it is adds the stack maps that the newer format requires.
byte[] upgrade(byte[] bytes) {
  var types = ClassHierarchyResolver.ofResourceParsing(CommandLine.class.getClassLoader());
  ClassFile format =
      ClassFile.of(
          ClassFile.ClassHierarchyResolverOption.of(types),
          ClassFile.StackMapsOption.GENERATE_STACK_MAPS);
  ClassFileVersion newer = ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0);
  ClassTransform relabel = (to, part) -> to.with(part instanceof ClassFileVersion ? newer : part);
  ClassTransform rewrite = ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL);
  return format.transformClass(format.parse(bytes), relabel.andThen(rewrite));
}
