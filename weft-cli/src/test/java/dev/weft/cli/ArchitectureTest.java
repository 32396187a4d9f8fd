package dev.weft.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.module.ModuleDescriptor.Requires;
import java.lang.reflect.Modifier;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> LAYERS_UPWARDS =
      List.of("datatype", "comm", "io", "netcdf", "cli");
  private static final ModuleDescriptor LIBRARY = Library.descriptor();
  private static final List<String> EXPORTS = Library.exports();
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.weft");

  @Test
  void noLayerKnowsOneAboveIt() {
    for (int low = 0; low < LAYERS_UPWARDS.size(); low++) {
      for (String high : LAYERS_UPWARDS.subList(low + 1, LAYERS_UPWARDS.size())) {
        noClasses()
            .that()
            .resideInAPackage("dev.weft." + LAYERS_UPWARDS.get(low) + "..")
            .should()
            .dependOnClassesThat()
            .resideInAPackage("dev.weft." + high + "..")
            .allowEmptyShould(true)
            .check(CLASSES);
      }
    }
  }

  @Test
  void theCommandLineUsesOnlyExportedPackages() {
    noClasses()
        .that()
        .resideInAPackage("dev.weft.cli..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.weft..")
                .and(resideOutsideOfPackages("dev.weft.cli.."))
                .and(resideOutsideOfPackages(EXPORTS.toArray(String[]::new))))
        .check(CLASSES);
  }

  @Test
  void commandFamiliesFormNoCycle() {
    slices().matching("dev.weft.cli.(*)..").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void theLibraryNeedsOnlyJavaBaseAndTheFlightRecorder() {
    assertThat(LIBRARY.requires())
        .filteredOn(requires -> !requires.modifiers().contains(Requires.Modifier.STATIC))
        .extracting(Requires::name)
        .containsExactlyInAnyOrder("java.base", "jdk.jfr");
  }

  @Test
  void exportedSignaturesNameNoHiddenType() {
    List<String> leaks =
        CLASSES.stream()
            .filter(ArchitectureTest::isVisible)
            .flatMap(type -> type.getMembers().stream())
            .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
            .filter(member -> !member.getModifiers().contains(JavaModifier.SYNTHETIC))
            .filter(m -> !m.getAllInvolvedRawTypes().stream().allMatch(ArchitectureTest::isVisible))
            .map(JavaMember::getFullName)
            .toList();
    assertThat(leaks).isEmpty();
  }

  /// `import module dev.weft` makes a clashing name ambiguous, since compact source files import
  /// `java.base`.
  @Test
  void noExportedNameClashesWithAnotherOrWithJavaBase() {
    List<String> names =
        CLASSES.stream()
            .filter(type -> type.isTopLevelClass() && isVisible(type))
            .map(JavaClass::getSimpleName)
            .toList();
    assertThat(isInJavaBase("Attribute")).isTrue();
    assertThat(names).doesNotHaveDuplicates().noneMatch(ArchitectureTest::isInJavaBase);
  }

  private static boolean isVisible(JavaClass type) {
    return !type.getPackageName().startsWith("dev.weft")
        || (EXPORTS.contains(type.getPackageName())
            && type.getModifiers().contains(JavaModifier.PUBLIC)
            && type.getEnclosingClass().map(ArchitectureTest::isVisible).orElse(true));
  }

  private static boolean isInJavaBase(String simpleName) {
    Module base = Object.class.getModule();
    return base.getDescriptor().exports().stream()
        .filter(exports -> !exports.isQualified())
        .map(Exports::source)
        .map(name -> Class.forName(base, name + "." + simpleName))
        .anyMatch(type -> type != null && Modifier.isPublic(type.getModifiers()));
  }
}
